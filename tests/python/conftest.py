import os
import sys
from pathlib import Path

import pytest

from samples import PAGES, write_scan

os.environ["ORT_DISABLE_TELEMETRY"] = "1"


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """A scan of two pages, a corrupt file, and a scan of one page with an awkward name."""
    folder = tmp_path_factory.mktemp("files")
    write_scan(folder / "a.pdf", PAGES[:2])
    (folder / "b.pdf").write_bytes(b"%PDF-1.7\nand nothing more")
    write_scan(folder / "c é 100%.pdf", PAGES[2:])
    return folder


@pytest.fixture
def files(folder):
    return [
        {"path": str(file), "content": file.read_bytes()} for file in sorted(folder.glob("*.pdf"))
    ]


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """Two executors of one core, each in a process of its own, all on loopback."""
    import pyspark

    from octavo import ScaleDPSession

    # A local cluster writes its logs in SPARK_HOME, which must not be the installed package.
    home = tmp_path_factory.mktemp("spark")
    for part in ("bin", "jars", "python"):
        (home / part).symlink_to(Path(pyspark.__path__[0], part))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_SCALA_VERSION", "2.12" if pyspark.__version__ < "4" else "2.13")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
        quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
        settings = {
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.default.parallelism": 2,
            "spark.sql.shuffle.partitions": 2,
            "spark.sql.warehouse.dir": str(home / "warehouse"),
            "spark.driver.extraJavaOptions": quick_start,
            "spark.executor.extraJavaOptions": quick_start,
        }
        session = ScaleDPSession(settings, master_url="local-cluster[2,1,1024]", logLevel="OFF")
        yield session
        session.stop()
