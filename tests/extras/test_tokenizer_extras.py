"""The tokenizers that come as extras.

An installed extra changes its languages' words everywhere, so these run in an environment of
their own, and skip in any other.
"""

import json
import os
import subprocess
import sys

import pyarrow as pa
import pytest

from tests.inputs.server import Server
from tests.support import need_extra
from udfs import tokenizers

SENTENCES = {
    "sudachi": ("sudachipy", "私は学生です。", "学生"),
    "kiwi": ("kiwipiepy", "나는 학교에 간다.", "학교"),
    "pyvi": ("pyvi", "Tôi là sinh viên.", "sinh viên"),
    "khmernltk": ("khmernltk", "ខ្ញុំជាសិស្ស។", "សិស្ស"),
    "laonlp": ("laonlp", "ຂ້ອຍຮຽນພາສາ", "ຂ້ອຍ"),
    "pyidaungsu": ("pyidaungsu", "ကျွန်တော်စာအုပ်ဖတ်တယ်။", "ကျွန်တော်"),
}


def words_in_new_process(name, text, **variables):
    """These libraries read their folders and addresses when they are imported."""
    code = (
        "import json, sys, pyarrow as pa; from udfs.tokenizers import load;"
        "print(json.dumps(load(sys.argv[1])(pa.array(sys.argv[2:], pa.large_string())).to_lists().to_pylist()))"
    )
    command = [sys.executable, "-c", code, name, text, ""]
    result = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    words, nothing = json.loads(result.stdout)
    assert nothing == []
    return words


@pytest.mark.parametrize("name", SENTENCES)
def test_words_are_found(name):
    module, text, word = SENTENCES[name]
    need_extra(module, tokenizers.backend_of(name).extra)
    texts = pa.array([text, "", " \n", f"{text}\nred, green", text[:3] * 6000], pa.large_string())
    found = tokenizers.load(name)(texts).to_lists().to_pylist()
    assert word in found[0]
    assert found[1] == found[2] == []
    assert {"red", "green"} <= set(found[3])
    assert found[4]


def test_botok_with_a_stand_in_dictionary(tmp_path):
    need_extra("botok", "tibetan")
    # With this folder present, botok downloads nothing.
    pack = tmp_path / "Documents/pybo/dialect_packs/general"
    for folder in (
        "dictionary/words",
        "dictionary/words_non_inflected",
        "dictionary/rules",
        "adjustments/rules",
    ):
        (pack / folder).mkdir(parents=True)
    (pack / "dictionary/words/words.tsv").write_text("བཀྲ་ཤིས\tNOUN\nབདེ་ལེགས\tNOUN\n")
    (pack / "dictionary/words_non_inflected/particles.tsv").write_text(
        "# form\tpos\tlemma\tsense\tfreq\nགི\tPART\tགི\t\t\n"
    )
    words = words_in_new_process("botok", "བཀྲ་ཤིས་བདེ་ལེགས།", HOME=str(tmp_path))
    assert words == ["བཀྲ་ཤིས་", "བདེ་ལེགས", "།"]


def test_stanza_downloads_and_runs_a_stand_in_model(tmp_path):
    need_extra("stanza", "stanza")
    import hashlib

    from stanza.models import tokenizer
    from stanza.resources.common import DEFAULT_RESOURCES_VERSION

    # Each character's label says whether it ends a word (1) or a sentence (2).
    (tmp_path / "text").write_text("\n\n".join(["Bore da, Cymru. Nos da."] * 40))
    (tmp_path / "labels").write_text("\n\n".join(["00010011000001200010012"] * 40))
    (tmp_path / "mwt").write_text("[]")
    files = {
        "mwt_json_file": "mwt",
        "txt_file": "text",
        "label_file": "labels",
        "dev_txt_file": "text",
        "dev_label_file": "labels",
    }
    tokenizer.main([
        *(f"--{option}={tmp_path / name}" for option, name in files.items()),
        f"--save_dir={tmp_path}", "--save_name=tiny.pt", f"--conll_file={tmp_path / 'out'}",
        "--lang=cy", "--shorthand=cy_tiny", "--steps=100", "--eval_steps=100", "--max_seqlen=50",
        "--batch_size=8", "--lr0=0.02", "--cpu",
    ])  # fmt: skip
    model = (tmp_path / "tiny.pt").read_bytes()
    entry = {
        "lang_name": "Welsh",
        "tokenize": {"tiny": {"md5": hashlib.md5(model).hexdigest()}},
        "packages": {"default": {"tokenize": "tiny"}},
    }
    with Server() as server:
        resources = {"cy": entry, "url": server.url}
        server.files[f"resources_{DEFAULT_RESOURCES_VERSION}.json"] = json.dumps(resources).encode()
        server.files["cy/tokenize/tiny.pt"] = model
        words = words_in_new_process(
            "stanza:cy",
            "Bore da, Cymru.",
            STANZA_RESOURCES_URL=server.url,
            STANZA_MODEL_URL=server.url + "/{lang}/{filename}",
            STANZA_RESOURCES_DIR=str(tmp_path / "models"),
            HF_ENDPOINT=server.url,
        )
        server.shutdown()
    assert words == ["Bore", "da", ",", "Cymru", "."]
