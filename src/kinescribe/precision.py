"""bfloat16: over twice as fast where the processor has it, and far slower where it must be emulated."""

import torch

HAS_BFLOAT16 = any(present for name, present in torch.cpu.get_capabilities().items() if name.endswith("bf16"))


def fast_precision() -> torch.autocast:
    return torch.autocast("cpu", enabled=HAS_BFLOAT16)
