//! Generates the parser from `hlsl.lalrpop`, and says how to link the release binary.

mod link;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    link::for_a_quick_start()?;
    lalrpop::Configuration::new().set_in_dir("grammar").emit_rerun_directives(true).process()
}
