//! Generates prost's structs for the schema.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=../../proto");
    let descriptors = protox::compile(["heat/v1/frame.proto"], ["../../proto"])?;
    // Unboxed, the largest component would set the size of every one, and the baseline would crawl through memory.
    let mut config = prost_build::Config::new();
    for member in descriptors
        .file
        .iter()
        .flat_map(|file| &file.message_type)
        .filter(|m| m.name() == "Component")
        .flat_map(|m| &m.field)
    {
        if !matches!(member.name(), "world_position" | "dynamics") {
            config.boxed(format!(".heat.v1.Component.data.{}", member.name()));
        }
    }
    Ok(config.compile_fds(descriptors)?)
}
