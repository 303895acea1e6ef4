//! A temporary folder in which a test writes files and runs `hlslc` or a shell script.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

const HLSLC: &str = env!("CARGO_BIN_EXE_hlslc");

/// A temporary folder, which is the working directory of every command that its methods run.
/// File names are relative to it, and arguments are split at spaces.
pub struct Folder(TempDir);

/// How a command ended, and what it printed.
pub struct Output {
    /// The exit code, or `None` if a signal killed the command.
    pub status: Option<i32>,
    /// What the command printed to stdout.
    pub stdout: String,
    /// What the command printed to stderr.
    pub stderr: String,
}

impl Folder {
    /// Makes a folder that holds these files, each given as its name and its text.
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().expect("a temporary folder can be made"));
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    /// Returns the absolute path of a file.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and makes any subfolders in its name.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Returns the bytes of a file.
    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Returns the text of a file.
    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Returns the sorted names of the entries of this folder.
    pub fn names(&self) -> Vec<String> {
        self.names_in("")
    }

    /// Returns the sorted names of the entries of a subfolder.
    pub fn names_in(&self, subfolder: &str) -> Vec<String> {
        let mut names = Vec::new();
        for entry in fs::read_dir(self.path(subfolder)).unwrap() {
            names.push(entry.unwrap().file_name().into_string().unwrap());
        }
        names.sort();
        names
    }

    /// Returns a command that runs `hlslc` with these arguments, for the caller to start.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(HLSLC);
        command
            .current_dir(&self.0)
            .args(arguments.split_whitespace())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs `hlslc`, which may succeed or fail.
    pub fn run(&self, arguments: &str) -> Output {
        let output = self.command(arguments).output().expect("hlslc starts");
        Output {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).expect("hlslc prints UTF-8"),
            stderr: String::from_utf8(output.stderr).expect("hlslc prints UTF-8"),
        }
    }

    /// Runs `hlslc`, which must succeed without a warning, and returns its stdout.
    #[track_caller]
    pub fn passes(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(
            output.status == Some(0) && output.stderr.is_empty(),
            "{arguments}: {}",
            output.stderr
        );
        output.stdout
    }

    /// Runs `hlslc`, which must succeed, with arguments that may be empty or hold spaces.
    #[track_caller]
    pub fn passes_with<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) {
        let output = self.command("").args(arguments).output();
        let output = output.expect("hlslc starts");
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{stderr}");
    }

    /// Runs `hlslc`, which must exit with `status` and print each of `texts` to stderr.
    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, texts: &[&str]) {
        let output = self.run(arguments);
        let has_texts = texts.iter().all(|text| output.stderr.contains(text));
        assert!(
            output.status == Some(status) && has_texts,
            "{arguments}: {}",
            output.stderr
        );
    }

    /// Runs `hlslc`, which must succeed, print nothing and write the file `out`. Returns that file.
    #[track_caller]
    pub fn compiled(&self, arguments: &str) -> Vec<u8> {
        // The output of an earlier run must not be taken for this run's.
        _ = fs::remove_file(self.path("out"));
        assert_eq!(self.passes(arguments), "", "{arguments}");
        self.read("out")
    }

    /// Runs a bash script, with this build of `hlslc` first on PATH. The script stops at the first
    /// command that fails.
    pub fn shell(&self, script: &str) -> Output {
        let mut folders = vec![Path::new(HLSLC).parent().unwrap().to_owned()];
        folders.extend(env::split_paths(&env::var_os("PATH").unwrap()));

        let output = Command::new("bash")
            .args(["-ec", script])
            .current_dir(&self.0)
            .env("PATH", env::join_paths(folders).unwrap())
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR")
            .stdin(Stdio::null())
            .output()
            .expect("bash starts");
        Output {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    /// Runs a bash script that must succeed, and returns its stdout.
    #[track_caller]
    pub fn shell_passes(&self, script: &str) -> String {
        let output = self.shell(script);
        assert_eq!(
            output.status,
            Some(0),
            "{script}\n{}{}",
            output.stdout,
            output.stderr
        );
        output.stdout
    }
}

/// Compiles the folder's `a.hlsl`, and returns the contents of the files with these names.
#[track_caller]
pub fn outputs<const N: usize>(folder: &Folder, flags: &str, names: [&str; N]) -> [Vec<u8>; N] {
    let output = folder.run(&format!("a.hlsl {flags}"));
    assert_eq!(output.status, Some(0), "{flags}: {}", output.stderr);
    names.map(|name| folder.read(name))
}
