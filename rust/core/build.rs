//! Compiles the schema: descriptors for the engine, and generated types as the tests' second opinion.

use std::{env, error::Error, fs, path::PathBuf};

const PROTO_ROOT: &str = "../../proto";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={PROTO_ROOT}");
    let mut compiler = protox::Compiler::new([PROTO_ROOT])?;
    compiler.include_imports(true).open_file("heat/v1/frame.proto")?;
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("descriptors.binpb"), compiler.encode_file_descriptor_set())?;
    prost_build::compile_fds(compiler.file_descriptor_set())?;
    Ok(())
}
