//! The runtime behind a C interface. `include/patchcue.h` is generated from this crate, and states
//! the rules that every function shares.

#![expect(unsafe_code, reason = "C needs unmangled names, and passes pointers")]

mod arguments;
mod audio;
mod banks;
mod events;
mod fill;
mod handles;
mod link;
mod listing;
mod mix;
mod music;
mod options;
mod output;
mod placing;
mod play;
mod reader;
mod recording;
mod result;
mod voice;
mod when;

#[cfg(test)]
mod tests {
    #[test]
    fn the_header_is_current() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
        let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
        let (mut generated, path) = (Vec::new(), folder.join("include/patchcue.h"));
        builder.generate().unwrap().write(&mut generated);
        let generated = String::from_utf8(generated).unwrap();
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(&path, &generated).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap().lines().eq(generated.lines()),
            "patchcue.h is out of date; run `UPDATE_DOCS=1 cargo test -p patchcue-c`"
        );
    }
}
