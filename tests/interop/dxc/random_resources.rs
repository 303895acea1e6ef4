//! Generates compute shaders that declare random resources, and use them in live and in dead code.
//!
//! A resource with no live use takes no register, which changes the numbers of the others. So the
//! uses matter as much as the declarations. A generated shader has parts like these:
//!
//! ```text
//! Texture2D<float> r0[3] : register(t1, space1);
//! RWStructuredBuffer<float> r1;
//! float f0(Texture2D<float> given, uint2 at) { return given[at]; }
//! ...
//!     if (false) sum += f0(r0[2], at);
//!     sum += r1.IncrementCounter();
//! ```
//!
//! In the patterns below, `@` stands for a resource or for an expression, and `#` for a number that
//! no other statement has. A choice that occurs several times in a table is that much more likely.

use crate::support::random::Random;

/// A type of resource that a shader may declare.
#[derive(Clone, Copy)]
struct ResourceType {
    name: &'static str,
    /// The letter of its registers.
    class: char,
    /// Patterns for expressions that use the resource and give a `float`.
    uses: &'static [&'static str],
}

impl ResourceType {
    const fn new(name: &'static str, class: char, uses: &'static [&'static str]) -> Self {
        ResourceType { name, class, uses }
    }

    fn has_counter(self) -> bool {
        self.class == 'u' && self.name.contains("StructuredBuffer<")
    }
}

/// The types are in an order that makes each of the subsets below a range.
#[rustfmt::skip]
const ALL_TYPES: &[ResourceType] = &[
    ResourceType::new("Texture2D<float>", 't', &["@[at]", "@.Load(int3(at, 1))"]),
    ResourceType::new("Texture3D<float4>", 't', &["@[at.xyx].y"]),
    ResourceType::new("Buffer<float>", 't', &["@[at.x]"]),
    ResourceType::new("StructuredBuffer<Item>", 't', &["@[at.x].weight"]),
    ResourceType::new("ByteAddressBuffer", 't', &["asfloat(@.Load(at.x))"]),
    ResourceType::new("RWTexture2D<float>", 'u', &["@[at]", "(@[at] = 1)"]),
    ResourceType::new("RWByteAddressBuffer", 'u', &["asfloat(@.Load(at.x))"]),
    ResourceType::new("RWStructuredBuffer<float>", 'u',
                      &["@[at.x]", "(@[at.x] = 2)", "@.IncrementCounter()"]),
    ResourceType::new("RWStructuredBuffer<Item>", 'u', &["@[at.x].weight", "@.IncrementCounter()"]),
    ResourceType::new("ConsumeStructuredBuffer<float>", 'u', &["@.Consume()"]),
    ResourceType::new("SamplerState", 's', &["Sampled.SampleLevel(@, at, 0)"]),
    ResourceType::new("ConstantBuffer<Item>", 'b', &["@.weight"]),
];

/// The types that may be inside a `cbuffer`, which are all but the last. DXC takes a
/// `ConstantBuffer` inside a `cbuffer` for more members of that `cbuffer`.
const CBUFFER_MEMBER_TYPES: &[ResourceType] = ALL_TYPES.split_at(11).0;

// The types that may be inside a struct. For SPIR-V, DXC takes no other buffers there.
const TEXTURE_TYPES: &[ResourceType] = ALL_TYPES.split_at(3).0;
const SAMPLER_TYPES: &[ResourceType] = CBUFFER_MEMBER_TYPES.split_at(10).1;

/// Patterns for a statement that holds a use.
const STATEMENTS: [&str; 19] = [
    // The use is live.
    "sum += @;",
    "sum += @;",
    "sum += @;",
    "if (at.x > #) sum += @;",
    "for (uint i# = 0; i# < at.y; i#++) sum += @;",
    "[unroll] for (int i# = 0; i# < 2; i#++) sum += @;",
    // The use never runs, or its value never reaches the output.
    "float unused# = @;",
    "if (false) sum += @;",
    "if (Never) sum += @;",
    "sum += Never ? @ : 1;",
    "sum += second(@, 1);",
    "for (int i# = 0; i# < 0; i#++) sum += @;",
    "for (int i# = 0; i# < 1; i#++) if (i# > 0) sum += @;",
    "[unroll] for (int i# = 0; i# < 3; i#++) if (i# == 3) sum += @;",
    "switch (2) { case 1: sum += @; break; default: break; }",
    "Unread = @;",
    "UnreadShared[#] = @;",
    "float2 pair# = float2(@, 1); sum += pair#.y;",
    "sum += (int)@ * 0;",
];

/// Patterns for statements that use a descriptor heap, which needs shader model 6.6.
const HEAP_STATEMENTS: [&str; 3] = [
    "Texture2D<float> heaped# = ResourceDescriptorHeap[at.x]; sum += heaped#[at];",
    "SamplerState heaped# = SamplerDescriptorHeap[at.x]; \
     sum += Sampled.SampleLevel(heaped#, at, 0);",
    "RWStructuredBuffer<float> heaped# = ResourceDescriptorHeap[at.x]; \
     sum += heaped#.IncrementCounter();",
];

const SHADER_MODELS: [&str; 5] = ["6_0", "6_0", "6_6", "6_6", "5_0"];

const DXIL_FLAGS: [&str; 5] = [
    "",
    "",
    "",
    "-auto-binding-space 2",
    "-flegacy-resource-reservation",
];

const SPIRV_FLAGS: [&str; 6] = [
    "",
    "",
    "-auto-binding-space 2",
    "-fvk-t-shift 100 all -fvk-u-shift 200 0 -fvk-s-shift 300 1",
    "-fvk-b-shift 10 0 -fvk-t-shift 50 0 -fvk-auto-shift-bindings",
    "-fvk-bind-globals 7 1",
];

/// The length of an array of resources, or `None` for a single resource.
const ARRAY_LENGTHS: [Option<usize>; 5] = [None, None, None, Some(1), Some(3)];

/// How many times one resource is used.
const USE_COUNTS: [usize; 5] = [0, 1, 1, 1, 2];

/// A generated shader, with the flags to compile it for each target.
pub struct RandomShader {
    pub source: String,
    pub dxil_flags: String,
    pub spirv_flags: String,
}

impl RandomShader {
    pub fn generate(seed: u64) -> RandomShader {
        let mut generator = Generator {
            state: seed,
            ..Generator::default()
        };

        let mut declarations = String::new();
        for number in 0..3 + generator.below(7) {
            declarations += &generator.declaration(number);
            declarations.push('\n');
        }
        let model = generator.pick(&SHADER_MODELS);
        if model == "6_6" {
            generator.add_heap_statements();
        }

        let statements = generator.shuffled(generator.statements.clone());
        let dxil_flags = generator.pick(&DXIL_FLAGS);
        let spirv_flags = generator.pick(&SPIRV_FLAGS);
        RandomShader {
            source: assemble(&declarations, &generator.functions, &statements),
            dxil_flags: format!("-T cs_{model} {dxil_flags}"),
            spirv_flags: format!("-T cs_{model} -spirv {spirv_flags}"),
        }
    }
}

/// Puts the generated parts among the fixed declarations that the patterns name.
fn assemble(declarations: &str, functions: &str, statements: &[String]) -> String {
    let statements = statements.join("\n  ");
    format!(
        "struct Item {{ float weight; }};
static const bool Never = false;
static float Unread;
groupshared float UnreadShared[64];
{declarations}Texture2D<float> Sampled;
RWBuffer<float> Out;
float second(float a, float b) {{ return b; }}
{functions}[numthreads(4, 1, 1)] void main(uint2 at : SV_DispatchThreadID) {{
  float sum = 0;
  {statements}
  Out[at.x] = sum;
}}
"
    )
}

/// Makes declarations, and collects the code that uses them.
#[derive(Default)]
struct Generator {
    state: u64,
    /// The definitions of the functions through which resources are used.
    functions: String,
    /// The statements of `main`.
    statements: Vec<String>,
    /// The first register that no declaration names. All classes and spaces count together, so that
    /// no two declarations overlap.
    free_register: usize,
}

impl Random for Generator {
    fn state(&mut self) -> &mut u64 {
        &mut self.state
    }
}

/// A resource, or an array of resources, whose uses have been generated.
struct Variable {
    /// The declaration without a register or a semicolon, such as `Buffer<float> r2[3]`.
    declaration: String,
    class: char,
    register_count: usize,
}

impl Generator {
    /// Returns a global declaration whose names end in `number`, and generates its uses.
    fn declaration(&mut self, number: usize) -> String {
        match self.below(11) {
            0 => format!("{};", self.constant(number)),
            1 => self.block_of_one_constant("cbuffer", 'b', number),
            2 => self.block_of_one_constant("tbuffer", 't', number),
            3 => self.cbuffer_with_resources(number),
            4 => self.struct_of_resources(number),
            _ => self.global_resource(number),
        }
    }

    /// Returns the declaration of a `float`, without its semicolon. Three in four are used.
    fn constant(&mut self, number: usize) -> String {
        let name = format!("c{number}");
        if !self.one_in(4) {
            self.add_statement(&name);
        }
        format!("float {name}")
    }

    fn block_of_one_constant(&mut self, keyword: &str, class: char, number: usize) -> String {
        let constant = self.constant(number);
        let register = self.register_annotation(class, 1);
        format!("{keyword} B{number}{register} {{ {constant}; }}")
    }

    /// DXC loses a register that is written inside a `cbuffer`, so these resources name none.
    fn cbuffer_with_resources(&mut self, number: usize) -> String {
        let constant = self.constant(number);
        let first = self.variable("", &format!("r{number}a"), CBUFFER_MEMBER_TYPES);
        let second = self.variable("", &format!("r{number}b"), CBUFFER_MEMBER_TYPES);
        let members = format!("{constant}; {}; {};", first.declaration, second.declaration);
        format!("cbuffer B{number} {{ {members} }}")
    }

    fn struct_of_resources(&mut self, number: usize) -> String {
        let prefix = format!("r{number}.");
        let texture = self.variable(&prefix, "a", TEXTURE_TYPES).declaration;
        let sampler = self.variable(&prefix, "b", SAMPLER_TYPES).declaration;
        format!("struct S{number} {{ {texture}; {sampler}; }}; S{number} r{number};")
    }

    fn global_resource(&mut self, number: usize) -> String {
        let variable = self.variable("", &format!("r{number}"), ALL_TYPES);
        let mut attribute = String::new();
        if self.one_in(10) {
            attribute = format!("[[vk::binding({})]] ", self.below(6));
        }
        let register = self.register_annotation(variable.class, variable.register_count);
        format!("{attribute}{}{register};", variable.declaration)
    }

    /// Returns what follows the name of something that takes `count` registers. It may name a
    /// register, a space, both or neither.
    fn register_annotation(&mut self, class: char, count: usize) -> String {
        let register = self.free_register + self.below(2);
        let annotation = match self.below(8) {
            0..2 => format!(" : register({class}{register})"),
            2 => format!(" : register({class}{register}, space1)"),
            3 => return " : register(space1)".into(),
            _ => return String::new(),
        };
        self.free_register = register + count;
        annotation
    }

    /// Chooses a resource's type and length, and generates its uses. They write `prefix` before the
    /// name, which for a member of a struct is the struct's variable and a dot.
    fn variable(&mut self, prefix: &str, name: &str, types: &[ResourceType]) -> Variable {
        let ty = self.pick(types);
        let mut length = self.pick(&ARRAY_LENGTHS);
        // For SPIR-V, DXC cannot pass an element of an array of buffers that have counters.
        if ty.has_counter() {
            length = None;
        }

        let mut declaration = format!("{} {name}", ty.name);
        let mut resource = format!("{prefix}{name}");
        if let Some(length) = length {
            declaration += &format!("[{length}]");
            // DXC numbers the parts of one variable in an order that its passes decide, so only one
            // element is used.
            resource += &format!("[{}]", self.below(length));
        }
        for _ in 0..self.pick(&USE_COUNTS) {
            self.add_use(ty, &resource);
        }
        Variable {
            declaration,
            class: ty.class,
            register_count: length.unwrap_or(1),
        }
    }

    /// Adds a statement for one use of a resource, which may be in `main` or in a new function.
    fn add_use(&mut self, ty: ResourceType, resource: &str) {
        let pattern = self.pick(ty.uses);
        let use_of = |name: &str| pattern.replace('@', name);

        let expression = match self.below(6) {
            // The resource is passed to a function.
            0 => {
                let parameters = format!("{} given, uint2 at", ty.name);
                let body = format!("return {};", use_of("given"));
                format!("{}({resource}, at)", self.add_function(&parameters, &body))
            }
            // A function copies the resource to a local variable.
            1 => {
                let body = format!("{} copy = {resource}; return {};", ty.name, use_of("copy"));
                format!("{}(at)", self.add_function("uint2 at", &body))
            }
            // A function uses the resource, and nothing calls that function.
            2 => {
                self.add_function("uint2 at", &format!("return {};", use_of(resource)));
                "1".into()
            }
            // A function uses the resource, and `main` calls it.
            3 => {
                let body = format!("return {};", use_of(resource));
                format!("{}(at)", self.add_function("uint2 at", &body))
            }
            _ => use_of(resource),
        };
        self.add_statement(&expression);
    }

    /// Defines a function that returns a `float`, and returns its name.
    fn add_function(&mut self, parameters: &str, body: &str) -> String {
        // The length of the text so far is a number that no other function has.
        let name = format!("f{}", self.functions.len());
        self.functions += &format!("float {name}({parameters}) {{ {body} }}\n");
        name
    }

    /// Adds one of [`STATEMENTS`] to `main`, with this expression in it.
    fn add_statement(&mut self, expression: &str) {
        let pattern = self.pick(&STATEMENTS);
        self.add_numbered(&pattern.replace('@', expression));
    }

    fn add_heap_statements(&mut self) {
        for pattern in HEAP_STATEMENTS {
            if self.one_in(4) {
                self.add_numbered(pattern);
            }
        }
    }

    /// Adds a statement to `main`, after replacing each `#` in it with the statement's number.
    fn add_numbered(&mut self, pattern: &str) {
        let number = self.statements.len().to_string();
        self.statements.push(pattern.replace('#', &number));
    }
}
