"""What the tests of scripts share."""
import json

from support import CommandTest, cap_memory_and_time

LAYER = "map M { overlay T { algo=script; mat=Rock; }; };"


class ScriptTest(CommandTest):
    def run_script(self, script, *more, recipe=LAYER, size="1x1", code=0, name="Landscape.txt", capped=False):
        return self.fellmap("generate", self.write(name, recipe), "--script", self.write("Script.c", script),
                            "--size", size, "--seed", 1, "-o", "-", *more, *["--threads", 2] * capped, code=code,
                            preexec_fn=cap_memory_and_time if capped else None)

    def rock(self, script, *more, **named):
        """Rows that are true where the map is rock."""
        world = json.loads(self.run_script(script, *more, **named).out)
        return [[world["palette"][cell]["terrain"] == "Rock" for cell in row] for row in world["cells"]]

    def values(self, bodies, *more, around=""):
        """What each expression or function body gives, as the game logs it. A row of the map spells each."""
        script = around + "\nlocal value;\nfunc ScriptAlgoT(u, v) {\n"
        script += "".join(f"if (!u) if (v == {i * 100}) value = Case{i}();\n" for i in range(len(bodies)))
        script += """if (u < 3200) return value >> u / 100 & 1;
                     if (u == 3200) return (value ?? 7) + 0 != value + 0;
                     return value == !!value; }\n"""
        for i, body in enumerate(bodies):
            script += f"func Case{i}() {{ {body if 'return' in body else f'return {body};'} }}\n"
        rows = self.rock(script, *more, size=f"34x{len(bodies)}")
        numbers = [sum(bit << i for i, bit in enumerate(row[:31])) - (row[31] << 31) for row in rows]
        return ["nil" if row[32] else str(bool(number)).lower() if row[33] else str(number)
                for row, number in zip(rows, numbers)]
