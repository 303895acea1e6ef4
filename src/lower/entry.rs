//! Finds the entry point, and wraps it in a function that passes its parameters through the stage's inputs and outputs.

use super::linker::Linker;
use super::varyings::Interface;
use crate::base::{Code, Diagnostic, Result, Span, Symbols};
use crate::builtins::attributes::Attribute;
use crate::ir::{self, Args, Builder, EntryPoint, Module, Op, WaveSize};
use crate::sema::Program;
use crate::sema::tree::{Direction, Function, FunctionId};
use crate::target::{Options, Stage, Target};
use crate::types::Ty;

/// Direct3D's bounds on a thread group: along each axis, and in all.
const MOST_THREADS: ([u32; 3], u32) = ([1024, 1024, 64], 1024);

pub fn find(program: &Program, symbols: &Symbols, options: &Options) -> Result<(FunctionId, Stage)> {
    let stage = match options.profile.stage() {
        Some(stage @ (Stage::Vertex | Stage::Pixel | Stage::Compute)) => stage,
        Some(stage) => return Err(Diagnostic::unsupported(Span::NONE, format_args!("{} shaders", stage.name())).into()),
        None => return Err(Diagnostic::unsupported(Span::NONE, "libraries").into()),
    };
    let defined = || program.functions.iter().filter(|(_, function)| function.is_free && function.definition.is_some());
    let named = || defined().filter(|(_, function)| symbols[function.name.name] == options.entry);
    let is_global = named().any(|(_, function)| !function.is_in_namespace);
    let mut named = named().filter(|(_, function)| function.is_in_namespace != is_global);
    let error = match (named.next(), named.next()) {
        (Some((id, _)), None) => return Ok((id, stage)),
        (Some((_, first)), Some((_, second))) => {
            let message = format!("the entry point `{}` is overloaded", options.entry);
            Diagnostic::error(Code::EntryPoint, second.name.span, message).related(first.name.span, "also defined here")
        }
        (None, _) => {
            let error =
                Diagnostic::error(Code::EntryPoint, Span::NONE, format!("there is no entry point `{}`", options.entry));
            let has_interface = |function: &Function| {
                function.port.semantic.is_some()
                    || function.port.attributes.has(Attribute::NumThreads)
                    || function.params.iter().any(|param| param.port.semantic.is_some())
            };
            let name = |(_, function): (_, &Function)| &symbols[function.name.name];
            let likely: Vec<String> = defined()
                .filter(|(_, function)| has_interface(function))
                .map(name)
                .take(8)
                .map(|name| format!("`{name}`"))
                .collect();
            let error = error.did_you_mean(Span::NONE, &options.entry, defined().map(name));
            if likely.is_empty() {
                error.help("name a function with `-E`")
            } else {
                error.help(format!("name one with `-E`, such as {}", likely.join(" or ")))
            }
        }
    };
    Err(error.into())
}

pub fn wrap(
    linker: &mut Linker,
    module: &mut Module,
    source: FunctionId,
    callee: ir::FunctionId,
    stage: Stage,
) -> EntryPoint {
    let function = &linker.program.functions[source];
    let (name, span) = (String::from(&linker.symbols[function.name.name]), function.name.span);
    let mut wrapper = ir::Function::new(format!("{name}.entry"), span, Ty::VOID);
    let mut b = Builder::new(&mut module.cx, &mut wrapper);
    linker.initialize_statics(&mut b);
    let mut interface = Interface::new(linker, stage);
    let mut args = Args::new();
    for param in function.params {
        let (ty, name) = (b.cx.types.stored(param.ty), param.name.map_or("", |name| &interface.linker.symbols[name]));
        let input =
            (param.direction != Direction::Out).then(|| interface.read(&mut b, ty, param.port, name, param.span));
        args.push(input.filter(|_| param.direction == Direction::In).unwrap_or_else(|| {
            let name = b.cx.names.push(name.into());
            let variable = b.emit(Op::Var(name), &[], ty.reference());
            input.inspect(|&input| b.store(input, &[variable]));
            variable
        }));
    }
    b.loc = Span::NONE.into();
    let result = Some(b.cx.types.stored(function.result)).filter(|&ty| ty != Ty::VOID);
    let call = b.append(Op::Call(callee), &args, result.as_slice());
    if result.is_some() {
        let value = b.function.insts[call].result();
        interface.write(&mut b, value, function.port, &name, span);
    }
    for (param, &variable) in function.params.iter().zip(&args).filter(|(param, _)| param.direction != Direction::In) {
        b.loc = param.span.into();
        let value = b.load(&[variable]);
        interface.write(
            &mut b,
            value,
            param.port,
            param.name.map_or("", |name| &interface.linker.symbols[name]),
            param.span,
        );
    }
    b.perform(Op::Return, &[]);
    let (inputs, outputs) = interface.finish();
    let attributes = function.port.attributes;
    let pixel_modes =
        attributes.0.iter().filter(|given| given.attribute == Attribute::PixelMode && stage == Stage::Pixel);
    EntryPoint {
        inputs,
        outputs,
        threads: (stage == Stage::Compute).then(|| {
            threads(function, linker.options).unwrap_or_else(|error| {
                linker.diagnostics.push(*error);
                [1; 3]
            })
        }),
        wave_size: attributes.get(Attribute::WaveSize).map(|given| {
            let [least, most, preferred] = [0, 1, 2].map(|index| given.integers.get(index).copied().unwrap_or(0));
            WaveSize { least, most, preferred }
        }),
        early_depth_stencil: stage == Stage::Pixel && attributes.has(Attribute::EarlyDepthStencil),
        vulkan_modes: pixel_modes.map(|given| given.text.into()).collect(),
        waves_include_helpers: attributes.has(Attribute::WaveOpsIncludeHelperLanes),
        root_signature: attributes.get(Attribute::RootSignature).map(|given| given.span),
        ..EntryPoint::new(name, stage, module.functions.push(wrapper), span)
    }
}

fn threads(function: &Function, options: &Options) -> Result<[u32; 3]> {
    let Some(given) = function.port.attributes.get(Attribute::NumThreads) else {
        let error =
            Diagnostic::error(Code::ThreadCount, function.name.span, "a compute shader needs `[numthreads(x, y, z)]`");
        return Err(error.into());
    };
    let size = [0, 1, 2].map(|axis| given.integers[axis]);
    let (axes, total) = MOST_THREADS;
    let fits = size.iter().zip(axes).all(|(&count, most)| count <= most) && size.iter().product::<u32>() <= total;
    if size.contains(&0) || options.target == Target::Dxil && !fits {
        let rule = format!("a group has 1 to {total} threads, and at most {} along z", axes[2]);
        return Err(Diagnostic::error(Code::ThreadCount, given.span, "this thread group's size is out of range")
            .note(rule)
            .into());
    }
    Ok(size)
}
