//! The `hlslc` command.

fn main() {
    hlslc::cli::main()
}
