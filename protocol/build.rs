//! Compiles the schemas of the link and of recordings without `protoc`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo:rerun-if-changed=proto");
    let schema = protox::compile(["recording.proto"], ["proto"])?;
    prost_build::Config::new().compile_fds(schema)?;
    // Every recording carries these, so they go without their comments.
    let mut bare = protox::Compiler::new(["proto"])?;
    bare.include_imports(true).include_source_info(false).open_file("recording.proto")?;
    std::fs::write(std::env::var("OUT_DIR")? + "/recording.descriptors", bare.encode_file_descriptor_set())?;
    Ok(())
}
