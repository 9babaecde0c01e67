"""The pretrained models that are downloaded from Hugging Face, each pinned to the files that the code was made for.

To pin a model, take `commit_hash` and each file's `etag` from `huggingface_hub.get_hf_file_metadata`.
"""

from typing import NamedTuple


class Pin(NamedTuple):
    name: str
    revision: str
    files: dict[str, str | None]
    """Each file's digest as the hub gives it: Git's for a small file, and SHA-256 for a large one. None is unpinned."""

    @property
    def short_name(self) -> str:
        return self.name.split("/")[1]


APPEARANCE = Pin(
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    {
        "config.json": "5664b325e6258d3960fad8c4c1cff958f3cc2272",
        "model.safetensors": "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    },
)
WORDING = Pin(
    "HuggingFaceTB/SmolVLM2-500M-Video-Instruct",
    "4cde9d208e19519c36917aa170fffc7e381aa0ad",
    {
        "config.json": "2463e842695989a207176fdb249327a494b05cfb",
        "tokenizer.json": "a4005d1cf3170a31600a5c96f95768166cbc2b28",
        "model.safetensors": "b9bfd456c9472c0acd5719d6e514c4b859891af205ee1a736552fd3497b8b0c3",
    },
)
MATCHING = Pin(
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    {
        "config.json": "c8cd2a20e58a738f44f267ae19f9568ff1095698",
        "tokenizer.json": "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322",
        "model.safetensors": "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
    },
)
FACES = Pin(
    "opencv/face_recognition_sface",
    "3d7082438a6e4551e840c9b2bb60b71e8da4b524",
    {
        "face_recognition_sface_2021dec.onnx": "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79",
    },
)
NAMES = Pin(
    "dslim/bert-base-NER",
    "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc",
    {
        "config.json": "5ba43fd83a747fd40b3934d74f658ab2661a4c75",
        "vocab.txt": "2ea941cc79a6f3d7985ca6991ef4f67dad62af04",
        "model.safetensors": "b04492186cfb45a64908487a17a9f8d6ddec3a403ef39db5bca688f0fa702a34",
    },
)
TOKEN_MEANING = Pin(
    "FacebookAI/roberta-large",
    "722cf37b1afa9454edce342e7895e588b6ff1d59",
    {
        "config.json": "b92478606f827116a06a51500cdf1fccb3b96af1",
        "tokenizer.json": "ad0bcbeb288f0d1373d88e0762e66357f55b8311",
        "model.safetensors": "047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38",
    },
)
SENTENCE_MEANING = Pin(
    "sentence-transformers/paraphrase-mpnet-base-v2",
    "6cc9279c672dc57f94445ef259b28a1b736fec8f",
    {
        "config.json": "957337f0d6ee3d8fdabb9c66a43faa6acffad00a",
        "tokenizer.json": "569d0c867a1370243697094d5f9c90a75752fa44",
        "model.safetensors": "5fc2279bd6e503ca3543197b4ef00b615d87eebd02490f8c108aa3f35d7b705d",
    },
)
WORD_MEANING = Pin(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    {
        "config.json": "72b987fd805cfa2b58c4c8c952b274a11bfd5a00",
        "tokenizer.json": "cb202bfe2e3c98645018a6d12f182a434c9d3e02",
        "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
)
HEAD_BACKBONE = Pin(
    "timm/mobilenetv3_large_100.ra_in1k",
    "96f46a1c52932f27492dff66c72378eb99b443a7",
    {
        "model.safetensors": "f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85",
    },
)
_VOICE_FILE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
VOICE = Pin(
    "rhasspy/piper-voices",
    "787e2bde51f316fdd6727dbe37b765f37c766413",
    {
        f"{_VOICE_FILE}.json": "73ecdec4f6ab17a437936652dfe3a925bb19e098",
        _VOICE_FILE: "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
    },
)
