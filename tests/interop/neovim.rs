//! Neovim, with no display, uses `hlslc lsp` under the settings that the book gives for it.
//!
//! The editor takes its commands as a user would type them. Each step waits for its effect, and
//! what the editor has seen is written to files.

use std::fs;

use libtest_mimic::Trial;

use crate::support::{Folder, repository};

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![trial!(
        neovim_fixes_an_error_and_renames_across_files,
        needs = ["nvim"]
    )]
}

const HEADER: &str = "/* größe */ float fog(float depth) { return depth; }\n";
const SHADER: &str = "#include \"/Engine/fog.hlsli\"\n/* 😀 */ float sky() { return fgo(1); }\n";
const SETTINGS: &str = r#"{"hlsl.virtualDirectoryMappings": {"/Engine": "my engine"}}"#;

/// The commands, one to a line.
const STEPS: &str = r#"
lua function Await(is_done) assert(vim.wait(60000, is_done, 10), 'timed out') end
edit sky.hlsl
lua Await(function() return #vim.diagnostic.get(0) == 1 end)
lua Found = vim.diagnostic.get(0)[1]
lua vim.fn.writefile({Found.code, vim.fn.getline(2):sub(Found.col + 1, Found.end_col)}, 'error')
call search('fgo')
lua vim.lsp.buf.code_action({apply = true})
lua Await(function() return #vim.diagnostic.get(0) == 0 end)
call cursor(1, 1) | call search('fog(')
lua vim.lsp.buf.hover()
lua Await(function() return vim.b.lsp_floating_preview ~= nil end)
call writefile(getbufline(winbufnr(b:lsp_floating_preview), 1, '$'), 'hover')
lua vim.lsp.buf.rename('haze')
lua Await(function() return vim.fn.getline(2):find('haze') ~= nil end)
lua vim.lsp.buf.definition()
lua Await(function() return vim.fn.expand('%:t') == 'fog.hlsli' end)
call writefile([expand('<cword>')], 'definition')
wall
"#;

fn neovim_fixes_an_error_and_renames_across_files() {
    let page = fs::read_to_string(repository().join("book/src/editors.md")).unwrap();
    let (_, from_settings) = page.split_once("```lua\n").unwrap();
    let (settings, _) = from_settings.split_once("```").unwrap();
    let folder = Folder::with(&[
        ("init.lua", settings),
        (
            "steps.vim",
            &format!("try{STEPS}catch\necho v:exception\ncquit\nendtry\nqall!"),
        ),
        ("shadertoolsconfig.json", SETTINGS),
        ("my engine/fog.hlsli", HEADER),
        ("sky.hlsl", SHADER),
    ]);

    folder.shell_passes(
        "export XDG_{CONFIG,DATA,STATE,CACHE}_HOME=$PWD/.home
         nvim --headless -n -i NONE -u init.lua -S steps.vim",
    );
    assert_eq!(folder.text("error"), "E0300\nfgo\n");
    assert!(folder.text("hover").contains("float fog(float depth)"));
    assert_eq!(folder.text("definition"), "haze\n");
    assert_eq!(folder.text("sky.hlsl"), SHADER.replace("fgo", "haze"));
    assert_eq!(
        folder.text("my engine/fog.hlsli"),
        HEADER.replace("fog", "haze")
    );
}
