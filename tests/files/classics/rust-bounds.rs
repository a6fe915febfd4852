// flags: -O2 --disable loop-vectorize
#[no_mangle]
pub fn rust_bounds(v: &[i32]) -> i32 {
    let mut s = 0;
    for i in 0..v.len() {
        s += v[i];
    }
    s
}
