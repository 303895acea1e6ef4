//! Random declarations of resources, with live and dead uses, get the registers and the bindings that DXC gives them.
//!
//! Which resources are bound decides the numbers of the others, so the uses matter as much as the declarations.

use std::collections::BTreeSet;

use libtest_mimic::Trial;

use crate::support::random::{Random, seeds};
use crate::support::{self, Compiled};

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![trial!(
        random_declarations_are_bound_as_by_dxc,
        needs = ["dxc"]
    )]
}

/// A kind of resource. In `uses`, `@` stands for the resource, and each is an expression that gives a `float`.
struct Kind {
    ty: &'static str,
    class: char,
    uses: &'static [&'static str],
}

static KINDS: [Kind; 12] = [
    Kind {
        ty: "Texture2D<float>",
        class: 't',
        uses: &["@[at]", "@.Load(int3(at, 1))"],
    },
    Kind {
        ty: "Texture3D<float4>",
        class: 't',
        uses: &["@[at.xyx].y"],
    },
    Kind {
        ty: "Buffer<float>",
        class: 't',
        uses: &["@[at.x]"],
    },
    Kind {
        ty: "StructuredBuffer<Item>",
        class: 't',
        uses: &["@[at.x].weight"],
    },
    Kind {
        ty: "ByteAddressBuffer",
        class: 't',
        uses: &["asfloat(@.Load(at.x))"],
    },
    Kind {
        ty: "RWTexture2D<float>",
        class: 'u',
        uses: &["@[at]", "(@[at] = 1)"],
    },
    Kind {
        ty: "RWByteAddressBuffer",
        class: 'u',
        uses: &["asfloat(@.Load(at.x))"],
    },
    Kind {
        ty: "RWStructuredBuffer<float>",
        class: 'u',
        uses: &["@[at.x]", "(@[at.x] = 2)", "@.IncrementCounter()"],
    },
    Kind {
        ty: "RWStructuredBuffer<Item>",
        class: 'u',
        uses: &["@[at.x].weight", "@.IncrementCounter()"],
    },
    Kind {
        ty: "ConsumeStructuredBuffer<float>",
        class: 'u',
        uses: &["@.Consume()"],
    },
    Kind {
        ty: "SamplerState",
        class: 's',
        uses: &["Sampled.SampleLevel(@, at, 0)"],
    },
    Kind {
        ty: "ConstantBuffer<Item>",
        class: 'b',
        uses: &["@.weight"],
    },
];

/// DXC takes a `ConstantBuffer` inside a `cbuffer` for more members of that one.
static MEMBER_KINDS: &[Kind] = KINDS.split_at(11).0;

/// DXC's SPIR-V takes no other buffers in a struct.
static TEXTURES: &[Kind] = KINDS.split_at(3).0;
static SAMPLERS: &[Kind] = MEMBER_KINDS.split_at(10).1;

/// Statements round a use, which is `@`. `#` stands for a number that no other statement has.
const CONTEXTS: [&str; 19] = [
    "sum += @;",
    "sum += @;",
    "sum += @;",
    "if (at.x > #) sum += @;",
    "for (uint i# = 0; i# < at.y; i#++) sum += @;",
    "[unroll] for (int i# = 0; i# < 2; i#++) sum += @;",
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

const HEAP_USES: [&str; 3] = [
    "Texture2D<float> heaped# = ResourceDescriptorHeap[at.x]; sum += heaped#[at];",
    "SamplerState heaped# = SamplerDescriptorHeap[at.x]; sum += Sampled.SampleLevel(heaped#, at, 0);",
    "RWStructuredBuffer<float> heaped# = ResourceDescriptorHeap[at.x]; sum += heaped#.IncrementCounter();",
];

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

/// Without `HLSLC_DECLARATIONS`.
const QUICK: u64 = 100;

#[derive(Default)]
struct Shader {
    state: u64,
    declarations: String,
    functions: String,
    statements: Vec<String>,
    /// The next register that no declaration names. All classes and spaces count together, so that none overlap.
    free_register: usize,
}

impl Random for Shader {
    fn state(&mut self) -> &mut u64 {
        &mut self.state
    }
}

impl Shader {
    /// What follows the name of something that takes `count` registers.
    fn annotation(&mut self, class: char, count: usize) -> String {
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

    fn add_use(&mut self, expression: &str) {
        let statement = self
            .pick(&CONTEXTS)
            .replace('#', &self.statements.len().to_string())
            .replace('@', expression);
        self.statements.push(statement);
    }

    /// Uses a resource directly, through a parameter, through a local or in another function.
    fn use_resource(&mut self, kind: &Kind, place: &str) {
        let (ty, pattern, number) = (kind.ty, self.pick(kind.uses), self.functions.len());
        let function = |parameter: &str, body: String| {
            format!("float f{number}({parameter}uint2 at) {{ {body} }}\n")
        };
        let (function, expression) = match self.below(6) {
            0 => (
                function(
                    &format!("{ty} given, "),
                    format!("return {};", pattern.replace('@', "given")),
                ),
                format!("f{number}({place}, at)"),
            ),
            1 => (
                function(
                    "",
                    format!(
                        "{ty} copy = {place}; return {};",
                        pattern.replace('@', "copy")
                    ),
                ),
                format!("f{number}(at)"),
            ),
            3 => (
                function("", format!("return {};", pattern.replace('@', place))),
                format!("f{number}(at)"),
            ),
            // Nothing calls this one.
            2 => (
                function("", format!("return {};", pattern.replace('@', place))),
                "1".into(),
            ),
            _ => (String::new(), pattern.replace('@', place)),
        };
        self.functions += &function;
        self.add_use(&expression);
    }

    /// Draws a resource and its uses. Gives its declaration without an annotation, its class and its length.
    fn resource(&mut self, owner: &str, name: &str, kinds: &[Kind]) -> (String, char, usize) {
        let kind = &kinds[self.below(kinds.len())];
        // DXC's SPIR-V cannot pass an element of an array of buffers that have counters.
        let has_counter = kind.ty.contains("StructuredBuffer<") && kind.class == 'u';
        let length = self
            .pick(&[None, None, None, Some(1), Some(3)])
            .filter(|_| !has_counter);
        // DXC numbers the parts of one variable in an order that its passes decide, so only one element is used.
        let index = length.map_or(String::new(), |length| format!("[{}]", self.below(length)));
        for _ in 0..self.pick(&[0, 1, 1, 1, 2]) {
            self.use_resource(kind, &format!("{owner}{name}{index}"));
        }
        let brackets = length.map_or(String::new(), |length| format!("[{length}]"));
        (
            format!("{} {name}{brackets}", kind.ty),
            kind.class,
            length.unwrap_or(1),
        )
    }

    fn declaration(&mut self, number: usize) -> String {
        let (resource, constant) = (format!("r{number}"), format!("c{number}"));
        let form = self.below(11);
        if form < 4 && !self.one_in(4) {
            self.add_use(&constant);
        }
        match form {
            0 => format!("float {constant};"),
            1 => format!(
                "cbuffer B{number}{} {{ float {constant}; }}",
                self.annotation('b', 1)
            ),
            2 => format!(
                "tbuffer B{number}{} {{ float {constant}; }}",
                self.annotation('t', 1)
            ),
            // DXC mislays a register that is written inside a `cbuffer`, so these name none.
            3 => {
                let [first, second] = ["a", "b"].map(|suffix| {
                    self.resource("", &format!("{resource}{suffix}"), MEMBER_KINDS)
                        .0
                });
                format!("cbuffer B{number} {{ float {constant}; {first}; {second}; }}")
            }
            4 => {
                let owner = format!("{resource}.");
                let (first, second) = (
                    self.resource(&owner, "a", TEXTURES).0,
                    self.resource(&owner, "b", SAMPLERS).0,
                );
                format!("struct S{number} {{ {first}; {second}; }}; S{number} {resource};")
            }
            _ => {
                let (declaration, class, length) = self.resource("", &resource, &KINDS);
                let attribute = if self.one_in(10) {
                    format!("[[vk::binding({})]] ", self.below(6))
                } else {
                    String::new()
                };
                format!(
                    "{attribute}{declaration}{};",
                    self.annotation(class, length)
                )
            }
        }
    }
}

/// The source, and the flags for each target.
fn generate(seed: u64) -> (String, [String; 2]) {
    let mut shader = Shader {
        state: seed,
        ..Shader::default()
    };
    for number in 0..3 + shader.below(7) {
        let declaration = shader.declaration(number);
        shader.declarations += &(declaration + "\n");
    }
    let model = shader.pick(&["6_0", "6_0", "6_6", "6_6", "5_0"]);
    for pattern in HEAP_USES {
        if model == "6_6" && shader.one_in(4) {
            shader
                .statements
                .push(pattern.replace('#', &shader.statements.len().to_string()));
        }
    }
    let statements = shader.shuffled(shader.statements.clone()).join("\n  ");
    let flags = [
        shader.pick(&DXIL_FLAGS).into(),
        format!("-spirv {}", shader.pick(&SPIRV_FLAGS)),
    ];
    let Shader {
        declarations,
        functions,
        ..
    } = shader;
    let source = format!(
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
    );
    (source, flags.map(|flags| format!("-T cs_{model} {flags}")))
}

/// Each resource's name and place: a row of DXIL's table of bindings, or one of SPIR-V's decorations.
fn bindings(compiled: &Compiled, flags: &str) -> BTreeSet<String> {
    if flags.contains("-spirv") {
        let is_binding =
            |line: &&str| line.contains(" Binding ") || line.contains(" DescriptorSet ");
        return compiled
            .disassembly()
            .lines()
            .filter(is_binding)
            .map(String::from)
            .collect();
    }
    let listing = compiled.dxc_listing();
    let table = listing
        .lines()
        .skip_while(|line| *line != "; Resource Bindings:")
        .skip(4);
    let row = |line: &str| {
        let words: Vec<&str> = line.split_whitespace().collect();
        // The third word from the end is the record's number, which applications do not see.
        format!(
            "{} {} {}",
            words[1],
            words[words.len() - 2],
            words[words.len() - 1]
        )
    };
    table.take_while(|line| *line != ";").map(row).collect()
}

fn random_declarations_are_bound_as_by_dxc() {
    let (mut failures, mut compared) = (String::new(), 0);
    let seeds = seeds("HLSLC_DECLARATIONS", 0..QUICK);
    for seed in seeds.clone() {
        let (source, both_flags) = generate(seed);
        for flags in both_flags {
            let Ok(reference) = support::compile_with_dxc(&source, &flags) else {
                continue;
            };
            compared += 1;
            let theirs = bindings(&reference, &flags);
            let difference =
                match support::try_compile(&source, &flags).map(|ours| bindings(&ours, &flags)) {
                    Ok(ours) if ours == theirs => continue,
                    Ok(ours) => format!(
                        "only DXC: {:?}\nonly hlslc: {:?}",
                        &theirs - &ours,
                        &ours - &theirs
                    ),
                    Err(failure) => failure,
                };
            failures += &format!("seed {seed} with {flags}\n{difference}\n{source}\n");
        }
    }
    println!(
        "DXC took {compared} of {} compiles",
        2 * seeds.clone().count()
    );
    assert!(failures.is_empty(), "{failures}");
    assert!(compared > seeds.count(), "DXC refuses most of the shaders");
}
