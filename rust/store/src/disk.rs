//! A recording's file as the system sees it: creating it, syncing it, and keeping it out of the system's cache.
//!
//! A live recording grows by up to hundreds of megabytes a second, and nobody reads it meanwhile. Left in the cache, it
//! would take fresh memory for every byte, which can cost as much as compressing, and push out the simulator's files.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

use crate::queue::Options;

pub fn create(path: &Path, options: &Options) -> io::Result<File> {
    let mut opening = OpenOptions::new();
    opening.write(true).create(true).truncate(true).create_new(!options.overwrite);
    #[cfg(windows)]
    if options.is_live() {
        // Windows takes its hint when the file is opened.
        const FILE_FLAG_SEQUENTIAL_SCAN: u32 = 0x0800_0000;
        std::os::windows::fs::OpenOptionsExt::custom_flags(&mut opening, FILE_FLAG_SEQUENTIAL_SCAN);
    }
    opening.open(path)
}

/// Waits until all that has been written is on the disk.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub fn sync(file: &File, options: &Options) -> io::Result<()> {
    let metadata = file.metadata()?;
    // A device or a pipe has nothing to sync, and says so with an error.
    if !metadata.is_file() {
        return Ok(());
    }
    file.sync_data()?;
    #[cfg(target_os = "linux")]
    if options.is_live() {
        // It is only a hint, so a refusal does no harm.
        _ = rustix::fs::fadvise(file, 0, std::num::NonZero::new(metadata.len()), rustix::fs::Advice::DontNeed);
    }
    Ok(())
}
