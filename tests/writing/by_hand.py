"""PDFs written object by object, for what libraries will not write."""

import io
import zlib

from PIL import Image, ImageDraw, ImageFont

HELVETICA = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"


def show(text, x=72, y=700, size=14):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n"


def lettering(*lines, size=(1200, 400)):
    """A picture of text, at 200 dpi."""
    image = Image.new("L", size, 255)
    font = ImageFont.truetype("DejaVuSans.ttf", 40)
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((60, 50 + 100 * number), line, font=font)
    return image


class Pdf:
    def __init__(self):
        self.objects, self.pages = [b"", b""], []

    def add(self, body):
        self.objects.append(body.encode("latin-1") if isinstance(body, str) else body)
        return f"{len(self.objects)} 0 R"

    def stream(self, data, keys=""):
        data = data.encode("latin-1") if isinstance(data, str) else data
        return self.add(
            b"<< %b /Length %d >>\nstream\n%b\nendstream" % (keys.encode(), len(data), data)
        )

    def picture(self, image, keys="", **jpeg):
        keys += f" /Subtype /Image /Width {image.width} /Height {image.height}"
        keys += " /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter"
        if not jpeg:
            return self.stream(zlib.compress(image.tobytes()), keys + " /FlateDecode")
        file = io.BytesIO()
        image.save(file, "JPEG", **jpeg)
        return self.stream(file.getvalue(), keys + " /DCTDecode")

    def form(self, content, box="0 0 612 792"):
        fonts = f"/Resources << /Font << /F {HELVETICA} >> >>"
        return self.stream(content, f"/Subtype /Form /BBox [{box}] {fonts}")

    def page(self, content, keys="", resources="", box="0 0 612 792"):
        body = f"/Type /Page /Parent 2 0 R /MediaBox [{box}] /Contents {self.stream(content)}"
        resources = f"/Resources << /Font << /F {HELVETICA} >> {resources} >>"
        self.pages.append(self.add(f"<< {body} {resources} {keys} >>"))
        return self.pages[-1]

    def save(self, path, catalog="", trailer=""):
        kids = f"/Kids [{' '.join(self.pages)}] /Count {len(self.pages)}"
        self.objects[0] = f"<< /Type /Catalog /Pages 2 0 R {catalog} >>".encode()
        self.objects[1] = f"<< /Type /Pages {kids} >>".encode()
        file, table = b"%PDF-1.7\n", ""
        for number, body in enumerate(self.objects, 1):
            table += f"{len(file):010} 00000 n \n"
            file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
        size = len(self.objects) + 1
        table = f"xref\n0 {size}\n0000000000 65535 f \n{table}"
        end = f"trailer << /Root 1 0 R /Size {size} {trailer} >>\nstartxref\n{len(file)}\n%%EOF\n"
        path.write_bytes(file + (table + end).encode())
        return path
