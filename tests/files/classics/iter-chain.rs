// flags: -O2 --disable loop-vectorize
#[no_mangle]
pub fn iter_chain(v: &[i32]) -> i32 {
    v.iter().filter(|&&x| x % 2 == 0).map(|&x| x * x).sum()
}
