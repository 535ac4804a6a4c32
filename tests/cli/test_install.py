import shutil
import subprocess


def test_a_cmake_project_runs_the_main_job_on_the_installed_library(octavo):
    def run(*command):
        return subprocess.check_output(command, cwd=octavo.folder, text=True)

    shutil.copytree(octavo.letter.with_name("cpp"), octavo.folder / "project")
    run(
        "cmake",
        "--install",
        octavo.program.parents[1],
        "--prefix",
        "prefix",
        "--component",
        "Unspecified",
    )
    run("cmake", "-S", "project", "-B", "build", f"-DCMAKE_PREFIX_PATH={octavo.folder}/prefix")
    run("cmake", "--build", "build")

    (row,) = octavo.rows("run", octavo.letter.with_name("tesseract-entities.json"), octavo.letter)
    expected = [
        "{entity_group} {boxes[0][x]},{boxes[0][y]} {word}\n".format(**entity)
        for entity in row["ner"]["entities"]
    ]
    assert expected
    assert run("build/entities", octavo.letter) == "".join(expected)
    assert run("prefix/bin/octavo", "ocr", octavo.letter) == octavo("ocr", octavo.letter).stdout
