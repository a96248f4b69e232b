"""Run `webdir advise` against llama.cpp's server with a model that is far too small, and check that it does no harm.

    .venv/bin/pip install gguf huggingface_hub ml_dtypes safetensors
    .venv/bin/python benchmarks/advice_tiny_model.py [--server PATH]

It needs `llama-server`, which conda-forge and Homebrew have as `llama.cpp`, and downloads the model (270 MB). It exits
with 1 if the server's replies do not come through, or if they change what is published.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

import gguf
import ml_dtypes  # noqa: F401 (it teaches NumPy the weights' bfloat16)
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.advice.model import sites
from tests.support import write_store

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
WEBDIR = Path(sys.executable).with_name("webdir")
CONTEXT = 4000
KEY = "a-key-for-this-run"

FOLDERS = """format = 1
[[folder]]
id = "craft"
name = "Craft"
[[folder]]
id = "contact"
name = "Contact"
"""
QUESTIONS = """[[question]]
id = "sponsor"
ask = "Who are the sponsors?"
type = "text"
"""


def write_gguf(source: Path, target: Path) -> None:
    """The model in llama.cpp's format, in which its makers do not publish it."""
    config, tokenizer, chat = (
        json.loads((source / f"{name}.json").read_bytes()) for name in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_eot_token_id(tokens.index("Ċ"))  # a line's end stops a reply, since this model can ramble for minutes
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, weights in load_file(source / "model.safetensors").items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring dimensions of a head, and the original rotates its two halves.
            weights = weights.reshape(-1, 2, head_size // 2, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.F32 if weights.ndim == 1 else gguf.GGMLQuantizationType.Q8_0
        packed = gguf.quantize(weights.astype("float32"), kind)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), packed, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def serving(program: str, model: Path) -> Iterator[str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    flags = f"--host 127.0.0.1 --port {port} --threads 1 --parallel 1 --ctx-size {CONTEXT} --api-key {KEY}"
    command = [program, "--model", model, "--device", "none", *flags.split()]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, env=os.environ | {"OMP_NUM_THREADS": "1"}) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/health", timeout=5):
                    break
                time.sleep(0.5)
            else:
                sys.exit(f"{program} ended with status {server.returncode}")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def webdir(folder: Path, *arguments: str, key: str = KEY) -> str:
    environment = os.environ | {"WEBDIR_API_KEY": key}
    result = subprocess.run([WEBDIR, *arguments], cwd=folder, env=environment, capture_output=True, text=True)
    return result.stdout + result.stderr


def published(folder: Path, output: str, *flags: str) -> list[object]:
    webdir(folder, "build", "crawl.sqlite", "--questions", "questions.toml", "--output", output, *flags)
    return [json.loads((folder / output / name).read_bytes()) for name in ("directory.json", "answers.json")]


def checks(folder: Path, url: str) -> dict[str, bool]:
    write_store(folder / "crawl.sqlite", {f"http://{name}.test/": sites()[name] for name in "ab"})
    (folder / "questions.toml").write_text(QUESTIONS)
    (folder / "agreed.toml").write_text(FOLDERS)
    draft = published(folder, "draft")
    advise = ("advise", "crawl.sqlite", "--model", MODEL, "--url", url, "--context", str(CONTEXT))

    results = {"a wrong key is named": "HTTP 401" in webdir(folder, *advise, "--advice", "new.toml", key="wrong")}
    # This model never agrees a tree, so the second run is given one, and reaches the other two kinds of request.
    for name, flags in (("new", ()), ("agreed", ("--questions", "questions.toml"))):
        said = webdir(folder, *advise, "--advice", f"{name}.toml", *flags)
        print(said, flush=True)
        results[f"{name}: replies come through"] = "replies could be used" in said and "the server" not in said
        results[f"{name}: the draft is as it was"] = published(folder, name, "--advice", f"{name}.toml") == draft
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--server", metavar="PATH", default="llama-server")
    program = shutil.which(parser.parse_args().server)
    if not program:
        parser.error("llama-server was not found: give its path with --server")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_gguf(Path(snapshot_download(MODEL, allow_patterns=["*.json", "*.safetensors"])), folder / "model.gguf")
        with serving(program, folder / "model.gguf") as url:
            results = checks(folder, url)
    for name, holds in results.items():
        print("ok    " if holds else "FAILED", name)
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
