"""The HTML report, in headless Chromium. SCREENSHOTS names an output directory for screenshots."""

import os
import shutil
import sys
import unittest

from scratch import CASES, ScratchTest

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.common.keys import Keys
except ImportError:
    sys.exit(77)

BROWSER_FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
BROWSER_FLAGS += " --disable-component-update --disable-sync"

CONTRAST = """
const getLuminance = colour => {
  const parts = colour.match(/[\\d.]+/g).slice(0, 3).map(part => ((part / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2] + 0.05;
};
const getBackground = element => {
  const colour = getComputedStyle(element).backgroundColor;
  return colour.startsWith('rgba') ? getBackground(element.parentElement) : colour;
};
const contrasts = [...document.querySelectorAll('main *')].map(element => {
  const pair = [getLuminance(getComputedStyle(element).color), getLuminance(getBackground(element))];
  return Math.max(...pair) / Math.min(...pair);
});
return [getLuminance(getBackground(document.body)), Math.min(...contrasts)];
"""


class HtmlReport(ScratchTest):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in BROWSER_FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def open_report(self, *arguments, width=1000, scheme="light"):
        self.run_launcher("--cfg=smpi/leaks/html:page.html", *arguments, status=None)
        metrics = {"width": width, "height": 1100, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.browser.get((self.directory / "page.html").as_uri())
        if "SCREENSHOTS" in os.environ:
            self.browser.save_screenshot(f"{os.environ['SCREENSHOTS']}/{self._testMethodName}-{scheme}.png")

    def evaluate_script(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def get_texts(self, selector):
        return self.evaluate_script(f"[...document.querySelectorAll('{selector}')].map(element => element.textContent)")

    def get_chart_heights(self):
        return self.evaluate_script("[...document.querySelector('polyline').points].map(point => point.y)")

    def test_the_summary_is_first_and_user_text_is_escaped(self):
        self.open_report("special-characters.c")
        self.assertRegex(
            self.evaluate_script("document.body.innerText"), "^Probable leaks in your code: 16 unfreed MPI handles"
        )
        self.assertEqual(self.get_texts("script, img, link, [src], [href]"), [])
        self.assertIn('</pre><script>document.title = "%s%n"</script>', self.get_texts("mark")[0])
        fields = ["Stack", "Ranks", "First", "Reachability", "Growth", "Why it matters", "How to fix it"]
        self.assertEqual(self.get_texts("dt"), fields)
        self.assertIn("<img src=x onerror=alert(1)>", self.get_texts("dd")[2])
        self.assertEqual(self.get_texts("dd")[1], "0-3")
        self.assertRegex(self.get_texts("header")[0], "The run was (not )?watched")

    def test_a_long_source_line_is_not_truncated(self):
        source = self.directory / "special-characters.c"
        source.write_text(source.read_text().replace("MPI_Comm_dup(", f"/* {'long ' * 100} */ MPI_Comm_dup("))
        self.open_report("special-characters.c")
        self.assertIn("long  */ MPI_Comm_dup(", self.get_texts("mark")[0])
        self.assertTrue(
            self.evaluate_script("(box => box.scrollWidth <= box.clientWidth)(document.querySelector('pre'))")
        )

    def test_the_chart_is_monotonic_for_a_leak_and_returns_to_zero_otherwise(self):
        self.open_report("special-characters.c")
        heights = self.get_chart_heights()
        self.assertEqual(heights, sorted(heights, reverse=True))
        self.assertLessEqual({1000, 750, 500, 250, 0}, set(heights))
        self.open_report("-np", "2", "many-handles.c", "2000")
        self.assertEqual((min(self.get_chart_heights()), self.get_chart_heights()[-1]), (0, 1000))
        self.assertLess((self.directory / "page.html").stat().st_size, 40000)

    def test_narrow_viewport_and_contrast_in_both_colour_schemes(self):
        luminances = []
        for scheme in ("light", "dark"):
            self.open_report(CASES / "misuse-copied-owner-double-free.cpp", width=360, scheme=scheme)
            self.assertLessEqual(self.evaluate_script("document.documentElement.scrollWidth"), 360)
            luminance, min_contrast = self.browser.execute_script(CONTRAST)
            self.assertGreaterEqual(min_contrast, 4.5)
            luminances.append(luminance)
        self.assertGreater(luminances[0], 10 * luminances[1])

    def test_the_keyboard_focuses_the_source_and_collapses_a_stack(self):
        self.open_report(CASES / "misuse-double-free-datatype.c")
        webdriver.ActionChains(self.browser).send_keys(Keys.TAB).perform()
        self.assertEqual(self.evaluate_script("document.activeElement.tagName"), "PRE")
        webdriver.ActionChains(self.browser).send_keys(Keys.TAB, Keys.ENTER).perform()
        self.assertEqual(
            self.evaluate_script("[...document.querySelectorAll('details')].map(element => element.open)"),
            [False, True],
        )


if __name__ == "__main__":
    unittest.main()
