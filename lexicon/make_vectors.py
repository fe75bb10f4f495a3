"""Makes data/vectors.bin from data/words.txt.

    pip install numpy onnxruntime 'tokenizers<1' huggingface_hub snowballstemmer

A line of words.txt has the forms of one word. Each form is embedded by all-MiniLM-L6-v2, and a line's mean is projected
on the first principal components. src/lib.rs describes the file.
"""

from pathlib import Path

import numpy as np
import onnxruntime
import snowballstemmer
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
DATA = Path(__file__).parent / "data"
STEM_BYTES = 16
DIMENSIONS = 96
PADDING = 0

Matrix = NDArray[np.float32]


def unit_rows(matrix: Matrix) -> Matrix:
    scaled: Matrix = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    return scaled


def embed(words: list[str]) -> Matrix:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model_quantized.onnx"))
    vectors = []
    for word in words:
        ids = np.array([[piece for piece in tokenizer.encode(word).ids if piece != PADDING]])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors.append(session.run(None, inputs)[0][0].mean(axis=0))
    return unit_rows(np.array(vectors))


def main() -> None:
    stemmer = snowballstemmer.stemmer("english")
    lines = [line.split() for line in (DATA / "words.txt").read_text("utf-8").splitlines()]
    words = [word for line in lines for word in line]
    vector_of = dict(zip(words, embed(words), strict=True))
    forms = {stemmer.stemWord(line[0]).encode(): line for line in lines}
    stems = sorted(stem for stem in forms if len(stem) <= STEM_BYTES)

    means = unit_rows(np.array([np.mean([vector_of[form] for form in forms[stem]], axis=0) for stem in stems]))
    centred = means - means.mean(axis=0)
    components = np.linalg.svd(centred, full_matrices=False)[2][:DIMENSIONS]
    vectors = np.clip(np.round(unit_rows(centred @ components.T) * 256), -127, 127).astype(np.int8)
    keys = b"".join(stem.ljust(STEM_BYTES, b"\0") for stem in stems)
    (DATA / "vectors.bin").write_bytes(keys + vectors.tobytes())


if __name__ == "__main__":
    main()
