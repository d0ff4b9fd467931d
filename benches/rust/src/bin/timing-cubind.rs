#[path = "../timing.rs"]
mod timing;

use cubind_sys as sys;

fn main() {
    timing::main();
}
