"""Build GLiNER checkpoints with seeded weights, using the `gliner` package's own code and export.

They find nothing of use, but they have the published models' architectures and files:

    python bench/peers/gliner_checkpoints.py FOLDER span|token [PUBLISHED_ENCODER]
"""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import torch
from huggingface_hub import hf_hub_download
from tokenizers import AddedToken, Regex, Tokenizer, normalizers, pre_tokenizers
from tokenizers.processors import TemplateProcessing
from transformers import DebertaV2Config, ModernBertConfig, PreTrainedTokenizerFast

# The DeBERTa code of the last `transformers` that `gliner` allows still asks PyTorch for this.
vars(torch.jit).setdefault("script", lambda function: function)

from gliner import GLiNER  # noqa: E402


def tokenizer_for(kind: str) -> Any:
    """DeBERTa's steps over a Unigram vocabulary, or ModernBERT's over byte-level BPE."""
    source = "google-t5/t5-small" if kind == "span" else "FacebookAI/roberta-base"
    tokenizer = Tokenizer.from_file(hf_hub_download(source, "tokenizer.json"))
    if kind == "span":
        tokenizer.normalizer = normalizers.Sequence(
            [normalizers.Strip(), tokenizer.normalizer, normalizers.Replace(Regex(" {2,}"), " ")]
        )
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    else:
        tokenizer.normalizer = normalizers.NFC()
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    frame = ["[CLS]", "[SEP]"]
    tokenizer.add_special_tokens([AddedToken(token, normalized=False) for token in frame])
    tokenizer.post_processor = TemplateProcessing(
        single="[CLS] $A [SEP]",
        special_tokens=[(token, tokenizer.token_to_id(token)) for token in frame],
    )
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="<pad>", add_prefix_space=True
    )


def save_tiny_encoder(folder: str, kind: str) -> None:
    tokenizer = tokenizer_for(kind)
    sizes: dict[str, Any] = {
        "vocab_size": len(tokenizer),
        "pad_token_id": tokenizer.pad_token_id,
        "hidden_size": 64,
        "intermediate_size": 256,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
    }
    deberta_v3: dict[str, Any] = {
        "relative_attention": True,
        "position_buckets": 256,
        "pos_att_type": ["p2c", "c2p"],
        "position_biased_input": False,
        "share_att_key": True,
        "norm_rel_ebd": "layer_norm",
    }
    encoder = (
        DebertaV2Config(**sizes, **deberta_v3) if kind == "span" else ModernBertConfig(**sizes)
    )
    encoder.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def build(folder: Path, kind: str, published: str = "") -> Path:
    """A span model on DeBERTa, as gliner-multi-pii is, or a token-level one on ModernBERT.

    On a `published` encoder, only the layers that GLiNER adds are seeded.
    """
    torch.manual_seed(7)
    with tempfile.TemporaryDirectory() as tiny:
        if not published:
            save_tiny_encoder(tiny, kind)
        config = {
            "model_name": published or tiny,
            "hidden_size": 512 if published else 64,
            "span_mode": "markerV0" if kind == "span" else "token_level",
        }
        model = GLiNER.from_config(config, backbone_from_pretrained=bool(published)).eval()
        # Fresh weights score everything at about a half, which any decoder would agree on.
        with torch.no_grad():
            for name, weights in model.named_parameters():
                if weights.dim() == 2 and "bert_layer" not in name:
                    torch.nn.init.normal_(weights, std=1.3 / weights.shape[1] ** 0.5)
                elif kind == "span" and not published:
                    # Biases and norms start out as zeros and ones. Moving a token-level model's
                    # makes spans tie, and there `gliner` takes the shorter and Octavo the longer.
                    weights.add_(0.05 * torch.randn_like(weights))
            if published:  # Its states are large, and scores that all round to 1 cannot be ranked.
                for weights in model.model.prompt_rep_layer[-1].parameters():
                    weights.mul_(0.1)
        model.save_pretrained(folder)
        model.export_to_onnx(folder / "onnx")
    return folder


def load(folder: Path, **options: Any) -> Any:
    return GLiNER.from_pretrained(str(folder), **options).eval()


if __name__ == "__main__":
    build(Path(sys.argv[1]), sys.argv[2], *sys.argv[3:])
