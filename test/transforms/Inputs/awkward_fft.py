"""Each line is just over 1 MiB, the most that may be gathered."""
import numpy as np

from chains import Chain

PRIME = 65537
random = np.random.default_rng(1)
p = Chain()


def transform(kind, line, expected, length):
    axes = ("",) * (line.ndim - 1) + ("xy",)
    p.returns(p.step("fft", [p.given(line, *axes)], expected, fft_length=[length],
                     fft_type=f"#stablehlo<fft_type {kind}>"), *axes)


def noise(*shape):
    return random.normal(size=shape) / np.sqrt(shape[-1])


line, lines = noise(PRIME) + 1j * noise(PRIME), noise(2, PRIME) + 1j * noise(2, PRIME)
transform("FFT", line, np.fft.fft(line), PRIME)
transform("IFFT", lines, np.fft.ifft(lines), PRIME)
for length in 2 * PRIME, 131101:
    wave = noise(length)
    transform("RFFT", wave, np.fft.rfft(wave), length)
    transform("IRFFT", np.fft.rfft(wave), wave, length)
gathers = [step for step in p.steps() if "{" not in step["to"].split("mesh")[0]]
assert not gathers, gathers
p.check()
