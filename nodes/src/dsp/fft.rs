//! Fourier transforms of real frames, in place and in two sizes, which keeps the web player small.
//!
//! A spectrum has as many floats as its frames: the real parts of the lower bins, and then their imaginary
//! parts. Bin 0 has no imaginary part, so that place holds the bin at half the rate.

use microfft::Complex32;

/// The frames of a short transform.
pub const SHORT_FFT: usize = 512;
/// The frames of a long one.
pub const LONG_FFT: usize = 2048;

#[inline(never)]
fn transform(frames: &mut [f32]) -> &mut [Complex32] {
    if frames.len() == SHORT_FFT {
        microfft::real::rfft_512(&mut frames.as_chunks_mut().0[0])
    } else {
        microfft::real::rfft_2048(&mut frames.as_chunks_mut().0[0])
    }
}

/// Writes the spectrum of `frames`, which it spoils.
#[inline(never)]
pub fn to_spectrum(frames: &mut [f32], spectrum: &mut [f32]) {
    let (real, imaginary) = spectrum.split_at_mut(frames.len() / 2);
    for ((bin, real), imaginary) in transform(frames).iter().zip(real).zip(imaginary) {
        *real = bin.re;
        *imaginary = bin.im;
    }
}

/// Turns a spectrum back into frames, which are as many times too large as they are many.
///
/// A spectrum's real part less its imaginary part is the Hartley transform, which is its own inverse.
#[inline(never)]
pub fn to_frames(spectrum: &mut [f32], spare: &mut [f32]) {
    to_hartley(spectrum, spare);
    to_spectrum(spare, spectrum);
    to_hartley(spectrum, spare);
    spectrum.copy_from_slice(spare);
}

#[inline(never)]
fn to_hartley(spectrum: &[f32], out: &mut [f32]) {
    let (real, imaginary) = spectrum.split_at(spectrum.len() / 2);
    let (lower, upper) = out.split_at_mut(real.len());
    lower[0] = real[0];
    upper[0] = imaginary[0];
    let bins = real[1..].iter().zip(&imaginary[1..]);
    for ((real, imaginary), (low, high)) in bins.zip(lower[1..].iter_mut().zip(upper.iter_mut().rev())) {
        *low = real - imaginary;
        *high = real + imaginary;
    }
}
