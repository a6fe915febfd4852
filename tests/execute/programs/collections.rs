// Ordered maps, 128-bit arithmetic, formatting and unwinding.
use std::collections::BTreeMap;

fn main() {
    let mut powers = BTreeMap::new();
    let mut value: u128 = 1;
    for step in 0..80u32 {
        value = value.wrapping_mul(0x1_0000_0003) ^ u128::from(step);
        *powers.entry((value % 23) as u8).or_insert(0u128) += value >> 8;
    }
    for (key, sum) in powers.range(3..20) {
        println!("{key:>2} {sum} {:.3}", *sum as f64 / 1e33);
    }
    std::panic::set_hook(Box::new(|_| {}));
    let outcome = std::panic::catch_unwind(|| powers[&200].to_string());
    println!("{:?}", outcome.is_err());
}
