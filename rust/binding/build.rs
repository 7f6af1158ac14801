//! Stages the MACE plug-in's sources, which lie outside the Python package, where maturin can put them into the wheel.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let sources = "../../plugins/mace";
    println!("cargo::rerun-if-changed={sources}");
    let staged = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("plugin");
    if staged.exists() {
        fs::remove_dir_all(&staged)?;
    }
    fs::create_dir(&staged)?;
    for file in fs::read_dir(sources)? {
        let file = file?;
        fs::copy(file.path(), staged.join(file.file_name()))?;
    }
    Ok(())
}
