"""heliport's label for each text of a JSON list on stdin, and the CPU time that it took."""

import json
import sys
import time

from heliport import Identifier

identifier, texts = Identifier(), json.load(sys.stdin)
start = time.process_time()
labels = [identifier.identify(text) for text in texts]
json.dump([labels, time.process_time() - start], sys.stdout)
