"""What every other package rests on: kernels, arrays, archives, atomic writes and errors."""
