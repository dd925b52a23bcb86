"""Drives a headless Chromium through ChromeDriver's WebDriver protocol."""
import base64
import http.client
import json
import os
import re
import shutil
import subprocess
import time

CHROMIUM, CHROMEDRIVER = (shutil.which(name) or name for name in ("chromium", "chromedriver"))
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage",
         "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE localhost , EXCLUDE 127.0.0.1"]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it took too long"
        time.sleep(0.03)
    return result


class Browser:
    def __init__(self, folder):
        log = folder / "driver.log"
        with log.open("w") as output:
            self.driver = subprocess.Popen([CHROMEDRIVER, "--port=0"], stdout=output, stderr=output)
        self.session = "/session"
        try:
            self.port = int(wait_for(lambda: re.search(r"successfully on port (\d+)", log.read_text()))[1])
            # Chromium's sandbox does not start for root.
            flags = [*FLAGS, f"--user-data-dir={folder / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
            options = {"goog:chromeOptions": {"binary": CHROMIUM, "args": flags},
                       "goog:loggingPrefs": {"browser": "SEVERE"}}
            self.session += "/" + self.call("", capabilities={"alwaysMatch": options})["sessionId"]
        except BaseException:
            self.driver.kill()
            raise

    def close(self):
        try:
            self.call("", "DELETE")
        finally:
            self.driver.terminate()
            self.driver.wait()

    def call(self, path, method="POST", **body):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request(method, self.session + path, json.dumps(body) if method == "POST" else None)
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value["message"]
        return value

    def devtools(self, command, **parameters):
        return self.call("/goog/cdp/execute", cmd=command, params=parameters)

    def evaluate(self, expression, *arguments):
        return self.call("/execute/sync", script=f"return {expression}", args=arguments)

    def get(self, selector, name):
        return self.evaluate("document.querySelector(arguments[0])[arguments[1]]", selector, name)

    def element(self, selector):
        return "/element/" + next(iter(self.call("/element", using="css selector", value=selector).values()))

    def click(self, selector):
        self.call(self.element(selector) + "/click")

    def press(self, selector, keys):
        self.call(self.element(selector) + "/value", text=keys)

    def fill(self, selector, text):
        """Selects all, and pastes over it."""
        self.press(selector, "\ue009a")
        self.devtools("Input.insertText", text=text)

    def resize(self, width, height, scheme="light"):
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1,
                      mobile=False)
        self.devtools("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def screenshot(self):
        return base64.b64decode(self.call("/screenshot", "GET"))
