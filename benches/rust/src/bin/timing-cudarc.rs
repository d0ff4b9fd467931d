#[path = "../timing.rs"]
mod timing;

use cudarc::driver::sys;

fn main() {
    timing::main();
}
