//! The patches are embedded, and Cargo does not see that by itself.

fn main() {
    println!("cargo::rerun-if-changed=.");
}
