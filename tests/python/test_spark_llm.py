"""A language-model stage on Spark. The rest of them is tested in tests/llm."""

import io

import pydantic

from chat_server import ChatServer
from octavo import DataToImage, LLMVisualExtractor, PipelineModel
from samples import picture

KEY = "sk-Zq81mXw4Lr07TbN5vYc3Hd92"


def test_data_is_a_struct_and_a_saved_model_holds_no_key(spark, tmp_path, monkeypatch):
    # Executors cannot import it, so it travels whole, as a notebook's class does.
    bill = pydantic.create_model("Bill", total=float, items=list[str])
    file = io.BytesIO()
    picture("Tea 4.50").save(file, "PNG")
    files = [{"content": file.getvalue()}, {"content": b"no image"}]
    with ChatServer({"total": 4.5, "items": ["Tea"]}) as server:
        extractor = LLMVisualExtractor(schema=bill, apiBase=server.url, apiKey=KEY)
        pipeline = PipelineModel([DataToImage(), extractor])
        data = pipeline.transform(spark.createDataFrame(files)).select("data.data.*")
        assert data.schema.simpleString() == "struct<total:double,items:array<string>>"
        assert [tuple(row) for row in data.collect()] == [(4.5, ["Tea"]), (None, None)]

        pipeline.save(str(tmp_path / "model"))
        saved = b"".join(f.read_bytes() for f in tmp_path.rglob("*") if f.is_file())
        assert server.url.encode() in saved and KEY.encode() not in saved
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        [row] = PipelineModel.load(str(tmp_path / "model")).transform(files[0])
        assert row["data"].data["total"] == 4.5
        assert [request.key for request in server.requests] == [KEY, None]
