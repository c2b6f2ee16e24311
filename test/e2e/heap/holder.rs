#[inline(never)]
fn keeps() -> Vec<u8> {
    std::hint::black_box(Vec::with_capacity(30 << 20))
}

#[inline(never)]
fn drops() -> usize {
    std::hint::black_box(vec![0u8; 50 << 20]).len()
}

fn main() {
    std::mem::forget(keeps());
    std::hint::black_box(drops());
}
