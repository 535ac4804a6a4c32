"""Turns a folder of PDFs into chunks and their embeddings, as JSON Lines.

    python examples/embed_folder.py FOLDER > chunks.jsonl

Each line has `path`, `page`, `chunk` and `embedding`. Scanned pages are read by OCR. A file or page
that cannot be read is named on stderr, the rest go on, and the exit status is 1.
"""

import json
import sys
from pathlib import Path

from octavo import PdfToImage, PipelineModel, ReadPage, TextEmbeddings, TextSplitter

PIPELINE = PipelineModel(
    stages=[
        PdfToImage(resolution=300),
        ReadPage(outputCol="text"),
        # The model reads 256 tokens of a chunk, which is about 1,000 characters of English.
        TextSplitter(inputCol="text", chunk_size=500, chunk_overlap=100),
        TextEmbeddings(inputCol="chunks", model="all-MiniLM-L6-v2"),
    ]
)


def main(folder: str) -> int:
    status = 0
    for row in PIPELINE.stream(Path(folder)):
        embeddings = row["embeddings"]
        if embeddings.exception:
            print(f"{row['path']}, page {row['page'] + 1}: {embeddings.exception}", file=sys.stderr)
            status = 1
        elif embeddings.data:  # A blank page has none.
            place = {"path": row["path"], "page": row["page"]}
            print(json.dumps({**place, "chunk": row["chunk"], "embedding": embeddings.data}))
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
