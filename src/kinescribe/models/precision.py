"""Using bfloat16 where the processor has it. It is over twice as fast there, and far slower elsewhere."""

import torch

HAS_BFLOAT16 = any(present for name, present in torch.cpu.get_capabilities().items() if name.endswith("bf16"))


def fast_precision() -> torch.autocast:
    return torch.autocast("cpu", enabled=HAS_BFLOAT16)
