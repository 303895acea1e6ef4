//! Wraps an entry point in a function that passes its parameters through the stage's inputs and
//! outputs.
//!
//! An entry point of the IR has no parameters and no result. Each input or output (a *varying*) is
//! a global with one semantic, and the checker has found the varyings of each parameter.
//!
//! ```text
//! float4 main(float2 uv : TEXCOORD) : SV_Target        main.entry() {
//!                                                          initialize the statics
//!                                                          %uv = load @TEXCOORD
//!                                                          %color = call main(%uv)
//!                                                          store %color, @SV_Target
//!                                                      }
//! ```
//!
//! What the source may pass around by reference stays whole until the calls are inlined. An array
//! of vertices is one global, a *bundle*, that stands for all its varyings. A geometry shader's
//! stream is its number. A hull shader's patch constant function gets a wrapper of its own.

use super::function_lowerer::FunctionLowerer;
use super::library;
use super::module_lowerer::ModuleLowerer;
use super::statics::StaticInitialization;
use crate::base::{IdMap, Span};
use crate::builtins::attributes::Attribute;
use crate::ir::{
    self, Args, Builder, Bundle, EntryPoint, Global, GlobalId, GlobalKind, Leaves, Math, Module,
    Node, Op, SystemValue, Value, Vulkan,
};
use crate::sema::entry::{
    CheckedShader, FunctionInterface, ParameterPassing, VaryingKey, VaryingUse,
};
use crate::sema::tree::{Attributes, Direction, Param};
use crate::types::{Scalar, Ty};

/// Adds an entry point and its wrappers to a module whose other functions have been lowered.
pub fn add_entry_point<'a>(
    lowerer: &mut ModuleLowerer<'_, 'a>,
    module: &mut Module,
    statics: &StaticInitialization,
    shader: &CheckedShader<'a>,
) {
    let program = lowerer.program;
    let mut stage = StageGlobals {
        shader,
        entry: shader.entry.clone(),
        varying_globals: IdMap::default(),
    };

    let source = &program.functions[shader.main.function];
    stage.entry.prototype = library::prototype(lowerer.symbols, source, &shader.entry.name);
    stage.entry.function = add_wrapper(lowerer, module, statics, &mut stage, &shader.main);

    if let Some(patch) = &shader.patch {
        let wrapper = add_wrapper(lowerer, module, statics, &mut stage, patch);
        let source = &program.functions[patch.function];
        let name = &lowerer.symbols[source.name.name];
        let tessellation = stage.entry.tessellation.as_mut();
        let hull = tessellation
            .and_then(|tessellation| tessellation.hull.as_mut())
            .expect("only a hull shader has a patch function");
        hull.patch_function = wrapper;
        hull.patch_prototype = library::prototype(lowerer.symbols, source, name);
    }
    module.entries.push(stage.entry);
}

fn add_wrapper<'a>(
    lowerer: &mut ModuleLowerer<'_, 'a>,
    module: &mut Module,
    statics: &StaticInitialization,
    stage: &mut StageGlobals<'_, 'a>,
    interface: &FunctionInterface<'a>,
) -> ir::FunctionId {
    let source_name = lowerer.program.functions[interface.function].name;
    let name = format!("{}.entry", &lowerer.symbols[source_name.name]);
    let mut wrapper = ir::Function::new(name, source_name.span, Ty::VOID);

    let callee = lowerer.function_id(interface.function);
    let static_steps = statics.steps_for(module, callee);
    let mut b = Builder::new(&mut module.cx, &mut wrapper);
    statics.emit(&mut b, &static_steps);

    let mut builder = WrapperBuilder {
        f: FunctionLowerer::new(b, lowerer),
        stage,
        interface,
    };
    builder.call_and_return(callee);
    module.functions.push(wrapper)
}

/// The entry point that is being built, and the globals that it has so far. The wrappers of a hull
/// shader and of its patch constant function share them.
struct StageGlobals<'s, 'a> {
    shader: &'s CheckedShader<'a>,
    entry: EntryPoint,
    /// The global of each varying, from its first use on.
    varying_globals: IdMap<VaryingKey, Option<GlobalId>>,
}

/// Emits the code of one wrapper.
struct WrapperBuilder<'w, 's, 'p, 'a> {
    /// The wrapper function itself.
    f: FunctionLowerer<'w, 'p, 'a>,
    stage: &'w mut StageGlobals<'s, 'a>,
    interface: &'w FunctionInterface<'a>,
}

impl<'a> WrapperBuilder<'_, '_, '_, 'a> {
    fn call_and_return(&mut self, callee: ir::FunctionId) {
        let interface = self.interface;
        let function = &self.f.module.program.functions[interface.function];
        self.execution_modes(function.specifiers.attributes);

        let mut args = Args::new();
        for (param, passing) in function.params.iter().zip(&interface.parameters) {
            self.f.set_location(param.span);
            args.push(self.argument(param, passing));
        }

        let result_type = self.f.ir_type(function.result);
        let call = self
            .f
            .at(Span::NONE)
            .call(Op::Call(callee), &args, result_type);
        if result_type != Ty::VOID {
            let result = self.f.b.function.insts[call].result();
            self.store_outputs(&interface.result, result);
        }
        for (index, param) in function.params.iter().enumerate() {
            if let ParameterPassing::Semantics { outputs, .. } = &interface.parameters[index]
                && param.direction != Direction::In
            {
                let value = self.f.at(param.span).load(&[args[index]]);
                self.store_outputs(outputs, value);
            }
        }
        self.clip_distances();

        // A hull shader has this input even if it has no outputs. The load declares the input, and
        // its value is not needed.
        self.load_control_point_id();
        self.f.b.perform(Op::Return, &[]);
    }

    /// Emits an op for each `[[vk::spvexecutionmode]]`.
    fn execution_modes(&mut self, attributes: Attributes) {
        for given in attributes.0 {
            if given.attribute == Attribute::ExecutionMode {
                let mode = self.f.b.uint(given.integers[0]);
                self.f
                    .at(given.span)
                    .perform(Op::Vulkan(Vulkan::ExecutionMode), &[mode]);
            }
        }
    }

    /// The value or the reference that the wrapper passes for one parameter.
    fn argument(&mut self, param: &Param, passing: &ParameterPassing) -> Value {
        match passing {
            ParameterPassing::Semantics { .. } if param.direction == Direction::Out => {
                self.new_variable(param)
            }
            ParameterPassing::Semantics { inputs, .. } => {
                let ty = self.f.ir_type(param.ty);
                let value = self.load_inputs(inputs, ty);
                self.pass_value(param, value)
            }
            &ParameterPassing::Array {
                ref varyings,
                is_read_only,
            } => {
                let bundle = self.add_bundle(param, param.ty, varyings, is_read_only);
                self.pass_global(param, bundle)
            }
            ParameterPassing::Stream { vertex, varyings } => {
                let is_read_only = false;
                let bundle = self.add_bundle(param, *vertex, varyings, is_read_only);
                let geometry = self.stage.entry.geometry.as_mut();
                let streams = &mut geometry
                    .expect("only a geometry shader has streams")
                    .streams;
                let stream_number = self.f.b.uint(streams.len() as u32);
                streams.push(bundle);
                self.pass_value(param, stream_number)
            }
            ParameterPassing::NodeInput => self.pass_node_object(param, Node::Input, &[]),
            &ParameterPassing::NodeOutput(position) => {
                let position = self.f.b.uint(position);
                self.pass_node_object(param, Node::Output, &[position])
            }
            // A payload, a hit's attributes or a mesh's indices, which have no semantics.
            &ParameterPassing::Whole(storage) => {
                let global = self.add_global(param, param.ty, GlobalKind::Pipeline(storage));
                self.stage.entry.pipeline_globals.push(global);
                self.pass_global(param, global)
            }
        }
    }

    /// Passes a node's input or one of its outputs, which `op` gives.
    fn pass_node_object(&mut self, param: &Param, op: Node, operands: &[Value]) -> Value {
        let object = self.f.b.emit(Op::Node(op), operands, param.ty);
        self.pass_value(param, object)
    }

    /// An `in` parameter takes the value itself. Any other takes a variable that starts with it.
    fn pass_value(&mut self, param: &Param, value: Value) -> Value {
        if param.direction == Direction::In {
            return value;
        }
        let variable = self.new_variable(param);
        self.f.b.store(value, &[variable]);
        variable
    }

    /// A global that the shader may write is passed by reference, and any other by its value.
    fn pass_global(&mut self, param: &Param, global: GlobalId) -> Value {
        let b = &mut self.f.b;
        let reference = global.into();
        if !b.cx.is_read_only(b.function, reference) {
            return reference;
        }
        let value = b.load(&[reference]);
        self.pass_value(param, value)
    }

    fn new_variable(&mut self, param: &Param) -> Value {
        let ty = self.f.ir_type(param.ty);
        self.f.new_variable(param.name, ty)
    }

    fn add_bundle(
        &mut self,
        param: &Param,
        ty: Ty,
        varyings: &[VaryingUse],
        is_read_only: bool,
    ) -> GlobalId {
        let bundle = Bundle {
            leaves: self.globals_of(varyings),
            is_read_only,
        };
        self.add_global(param, ty, GlobalKind::Bundle(bundle))
    }

    /// Adds a global that has the name of `param`.
    fn add_global(&mut self, param: &Param, ty: Ty, kind: GlobalKind) -> GlobalId {
        let name = param.name.map_or("", |name| &self.f.module.symbols[name]);
        let global = Global {
            name: name.into(),
            ty: self.f.ir_type(ty),
            kind,
            span: param.span,
        };
        self.f.b.cx.globals.push(global)
    }

    /// The global of each varying. The first use of a varying adds it to the module.
    fn globals_of(&mut self, varyings: &[VaryingUse]) -> Vec<GlobalId> {
        let cx = &mut *self.f.b.cx;
        let stage = &mut *self.stage;
        let mut globals = Vec::with_capacity(varyings.len());
        for used in varyings {
            let global = match stage.varying_globals[used.varying] {
                Some(global) => global,
                None => {
                    let global = cx.globals.push(stage.shader.varyings[used.varying].clone());
                    match cx.globals[global].kind {
                        GlobalKind::Output(_) => stage.entry.outputs.push(global),
                        _ => stage.entry.inputs.push(global),
                    }
                    stage.varying_globals[used.varying] = Some(global);
                    global
                }
            };
            self.f
                .module
                .apply_spirv_attributes(cx, global, used.attributes);
            globals.push(global);
        }
        globals
    }

    /// Loads each of `inputs`, and builds a value of type `ty` from them.
    fn load_inputs(&mut self, inputs: &[VaryingUse], ty: Ty) -> Value {
        let globals = self.globals_of(inputs);
        // These inputs are not arrays with an element for each vertex.
        let vertex = None;
        Leaves::new(ty, &globals, vertex, self.f.module.options.target).load(&mut self.f.b)
    }

    /// Takes `value` apart, and stores each part to one of `outputs`. In a hull shader each output
    /// is an array, of which an invocation stores only the element for its own control point.
    fn store_outputs(&mut self, outputs: &[VaryingUse], value: Value) {
        let control_point = self.load_control_point_id();
        if outputs.is_empty() {
            return;
        }
        let globals = self.globals_of(outputs);
        let target = self.f.module.options.target;
        Leaves::new(self.f.b.ty(value), &globals, control_point, target)
            .store(&mut self.f.b, value);
    }

    /// Returns `None` outside a hull shader's own function.
    fn load_control_point_id(&mut self) -> Option<Value> {
        let input = self.interface.control_point_id.as_ref()?;
        Some(self.load_inputs(input, Ty::UINT))
    }

    /// Outputs the distance of the position from each plane in `[clipplanes]`.
    fn clip_distances(&mut self) {
        let planes = &self.interface.clip_planes;
        if planes.is_empty() {
            return;
        }
        let position = self.stored_position();
        let position = self.f.b.convert(position, Scalar::F32);
        for (plane, output) in planes {
            let plane = self.f.value(plane);
            let distance = self
                .f
                .b
                .emit(Op::Math(Math::Dot), &[position, plane], Ty::FLOAT);
            self.store_outputs(output, distance);
        }
    }

    /// The value that the wrapper has stored to `SV_Position`.
    fn stored_position(&self) -> Value {
        let b = &self.f.b;
        // A store's operands are the value and then the destination.
        for (_, inst) in b.function.insts.iter() {
            if inst.op == Op::Store
                && let Some(global) = inst.args[1].as_global()
                && let GlobalKind::Output(varying) = &b.cx.globals[global].kind
                && varying.system == Some(SystemValue::Position)
            {
                return inst.args[0];
            }
        }
        unreachable!("a shader with clip planes writes `SV_Position`")
    }
}
