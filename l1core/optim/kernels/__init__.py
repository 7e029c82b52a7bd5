"""All compiled code. Kernels allocate nothing: NumPy makes their arrays beforehand."""
