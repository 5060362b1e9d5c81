"""The web page, real three.js and plain WebGPU, in headless Chromium."""

import base64
import io
import json
import re
import shutil

import numpy as np
from PIL import Image
from playwright.sync_api import Error, sync_playwright

from cases import HERE, box_mips, run, weighed

FLAGS = """--enable-unsafe-webgpu --enable-unsafe-swiftshader --enable-features=Vulkan --use-vulkan=swiftshader
    --use-angle=swiftshader --use-webgpu-adapter=swiftshader --disable-background-networking""".split()
# Playwright answers for this address itself. WebGPU needs it to be localhost.
SITE = "http://localhost"
PAGE = '<script type="importmap">{ "imports": { "three": "/three/build/three.module.js" } }</script>'
SLOWEST_MS = 300_000


class Browser:
    def __init__(self, program, three, folder):
        self.program, self.folder = shutil.which(program) or program, folder
        self.roots = {"three": three, "checks": HERE, "cases": folder}

    def __enter__(self):
        self.playwright = sync_playwright().start()
        self.browser = self.playwright.chromium.launch(executable_path=self.program, args=FLAGS)
        self.page = self.browser.new_page()
        self.page.route(f"{SITE}/**", self.serve)
        self.page.goto(f"{SITE}/")
        return self

    def __exit__(self, *_):
        self.playwright.stop()

    def serve(self, route):
        root, _, rest = route.request.url.removeprefix(f"{SITE}/").partition("/")
        if root in self.roots:
            route.fulfill(path=self.roots[root] / rest)
        else:
            route.fulfill(body=PAGE, content_type="text/html")

    def url(self, path):
        return f"/cases/{path.relative_to(self.folder)}"

    def call(self, module, function, argument):
        try:
            return self.page.evaluate(f"async (it) => (await import('/checks/{module}')).{function}(it)", argument)
        except Error as error:
            raise RuntimeError(error.message) from error

    def web(self, case):
        """Opens it as a file, as its user would."""
        url = f"{case.export('web').as_uri()}?time={case.time}&size={case.size[0]}x{case.size[1]}"
        with self.browser.new_page() as page:
            page.goto(url)
            page.wait_for_selector("body[data-ready], [role=alert]:not(:empty)", timeout=SLOWEST_MS)
            if problem := page.text_content("[role=alert]"):
                raise RuntimeError(problem)
            return weighed(picture_of(page.evaluate("document.querySelector('canvas').toDataURL()")))

    def three(self, case):
        return weighed(picture_of(self.call("three.js", "draw", self.three_job(case))))

    def staging(self, case):
        """The camera and the geometry that a user would bring to a scene's other exports."""
        return self.call("three.js", "staging", self.three_job(case))

    def three_job(self, case):
        url = self.url(case.export("three"))
        return {"url": url, "size": case.size, "time": case.time, "antialias": case.is_multisampled}

    def wgsl(self, case, mip_count=None):
        """Binds and draws only what the module's comments say."""
        code = case.export("wgsl").read_text()
        params = np.zeros(int(re.search(r"// (\d+) bytes\.\nstruct Params", code)[1]) // 4)
        for name, offset, usual in re.findall(r"^    (\w+): \w+, // At (\d+): (.*?)\.(?: |$)", code, re.MULTILINE):
            if name == "view_projection":
                value = self.staging(case)["viewProjection"]
            else:
                value = case.size if name == "resolution" else re.sub(r"^\w+\(|\)$", "", usual).split(",")
            params[int(offset) // 4 :][: len(value)] = [float(number) for number in value]
        pictures = []
        for call, path in case.pictures(code):
            _, texels, _, _, filtering, wrap = call.split(", ")
            mips = self.mips(path, texels)[:mip_count]
            pictures.append({"format": texels, "filter": filtering, "wrap": wrap, "mips": mips})
        states = [it.split(", ") for it in re.findall(r"^//   through vertex_\d+ .*: (.*)\.$", code, re.MULTILINE)]
        meshes = [{**mesh, "states": it} for mesh, it in zip(self.staging(case)["meshes"], states)] if states else []
        for index, mesh in enumerate(meshes):
            mesh["sides"] = ["_back", "_front"] if f"fragment_{index}_back," in code else [""]
        job = {"code": code, "params": list(params), "pictures": pictures, "meshes": meshes, "size": case.size}
        job["samples"] = 4 if case.is_multisampled else 1
        return weighed(picture_of(self.call("webgpu.js", "draw", job)))

    def mips(self, path, texels):
        levels = []
        for level, mip in enumerate(box_mips(path, texels.endswith("srgb"))):
            file = self.folder / f"{path.name}.{texels}.{level}"
            mip.tofile(file)
            levels.append({"url": self.url(file), "size": mip.shape[1::-1]})
        return levels

    def passes(self, case):
        """Every module that `effuse compile` can give, with the graph's own hashes."""
        variants = [[], ["--software"], ["--no-optimize"], ["--software", "--no-optimize"]]
        plans = [json.loads(run(case.effuse, "compile", case.path, "--json", *flags)) for flags in variants]
        modules = {it["wgsl"] for plan in plans for it in plan["passes"] + plan["helpers"]}
        self.call("webgpu.js", "compile", sorted(modules))


def picture_of(url):
    return Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGBA")
