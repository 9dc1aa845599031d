"""The tokenizers that come as extras.

An installed extra changes its languages' words everywhere, so these run in an environment of
their own, and skip in any other.
"""

import io
import json
import os
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata

import pyarrow as pa
import pytest

from fineduck.udfs import tokenizers
from tests.extract.io.server import Server
from tests.extract.support import saved
from tests.support import need_extra

SENTENCES = {
    "sudachi": ("sudachipy", "私は学生です。", "学生"),
    "kiwi": ("kiwipiepy", "나는 학교에 간다.", "학교"),
    "pyvi": ("pyvi", "Tôi là sinh viên.", "sinh viên"),
    "khmernltk": ("khmernltk", "ខ្ញុំជាសិស្ស។", "សិស្ស"),
    "laonlp": ("laonlp", "ຂ້ອຍຮຽນພາສາ", "ຂ້ອຍ"),
    "pyidaungsu": ("pyidaungsu", "ကျွန်တော်စာအုပ်ဖတ်တယ်။", "ကျွန်တော်"),
}
TIBETAN = ["བཀྲ་ཤིས་", "བདེ་ལེགས", "།"]
BOTOK_HOME = "Documents/pybo/dialect_packs/general"
BOTOK_PACK = {
    "adjustments/rules/none.tsv": "",
    "dictionary/rules/none.tsv": "",
    "dictionary/words/words.tsv": "བཀྲ་ཤིས\tNOUN\nབདེ་ལེགས\tNOUN\n",
    "dictionary/words_non_inflected/particles.tsv": "# form\tpos\tlemma\tsense\tfreq\nགི\tPART\tགི\t\t\n",
}


def words_in_new_process(name, text, first="", **variables):
    """These libraries read their folders and addresses when they are imported."""
    code = (
        f"{first}\nimport json, sys, pyarrow as pa; from fineduck.udfs.tokenizers import load;"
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


def test_no_extra_installs_another_fasttext():
    need_extra("pyidaungsu", "burmese")
    assert set(metadata.packages_distributions()["fasttext"]) == {"fasttext-community"}


@pytest.fixture
def botok_words(tmp_path):
    """Return a function that tokenizes in a new process, and the server that it downloads from."""
    need_extra("botok", "tibetan")
    with Server() as server:
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for name, content in BOTOK_PACK.items():
                archive.writestr(f"general/{name}", content)
        server.files["general.zip"] = buffer.getvalue()

        def words(first=""):
            redirect = f"botok.config.get_dialect_pack_url = lambda *_: '{server.url}/general.zip'"
            return words_in_new_process(
                "botok",
                "".join(TIBETAN),
                f"import botok, os; {redirect}; {first}",
                HOME=str(tmp_path),
                XDG_CACHE_HOME=str(tmp_path / "cache"),
            )

        yield words, server
        server.shutdown()


def test_workers_that_start_botok_together_download_once(botok_words, tmp_path):
    words, server = botok_words
    (tmp_path / BOTOK_HOME / "dictionary").mkdir(parents=True)
    # The others arrive while the first is downloading.
    server.fault = lambda request: time.sleep(1)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(words, [""] * 3)) == [TIBETAN] * 3
    assert len(server.requests) == 1


def test_a_worker_killed_while_writing_botoks_trie_leaves_nothing_in_the_way(botok_words):
    words, _ = botok_words
    with pytest.raises(AssertionError):
        words("botok.tries.trie.pickle.dump = lambda *_: os._exit(9)")
    assert words() == TIBETAN


def test_botoks_own_folder_spares_the_download_and_is_left_alone(botok_words, tmp_path):
    words, server = botok_words
    for name, content in BOTOK_PACK.items():
        saved(tmp_path / BOTOK_HOME / name, content)
    trie = saved(tmp_path / f"{BOTOK_HOME}_trie.pickled", "cut short")
    assert words() == TIBETAN
    assert (server.requests, trie.read_text()) == ([], "cut short")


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
