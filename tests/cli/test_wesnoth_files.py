"""Wesnoth's dialects, scenarios and old WML."""
import json
import random

from wesnoth import WesnothTest, field, rows_of, text_of

OLD_CODES = ["Gg", "Hh", "Ww", "Gs^Fp", "Gg^Vh", "Ww^Bw\\", "Mm^Xm", "_s", "Ch", "Wwf"]
SCENARIO = '''# map_data="not, this"\r
[multiplayer]\r
    name=_"Caf\xe9 map_data=""x"""\r
    map_data = "%s"  # the map\r
    [side]\r
        color=teal\r
    [/side]\r
[/multiplayer]'''


def with_ring(inner):
    def edge(cell):
        return cell.split()[-1].replace("^Vh", "").replace("Kh", "Ch")
    rows = [[edge(row[0]), *row, edge(row[-1])] for row in inner]
    return [list(map(edge, rows[0])), *rows, list(map(edge, rows[-1]))]


class Dialects(WesnothTest):
    def convert(self, text, *options, to="wesnoth", code=0):
        return self.fellmap("convert", "-", "-", "--to", to, *options, input=text.encode(), code=code)

    def test_writing_then_reading_is_the_identity(self):
        for seed in range(12):
            picks = random.Random(seed)
            width, height = picks.randint(2, 30), picks.randint(2, 30)
            inner = [picks.choices(OLD_CODES, k=width) for _ in range(height)]
            for side in range(1, picks.randint(1, 9)):
                inner[picks.randrange(height)][picks.randrange(width)] = f"{side} Kh"
            text = text_of(with_ring(inner))
            for dialect in ("json", "wesnoth", "wesnoth-1.12", "wesnoth-1.3.2", "wesnoth-1.3.1", "wesnoth-letters"):
                with self.subTest(seed=seed, dialect=dialect):
                    written = self.convert(text, *["--pad"] * (seed % 2), to=dialect)
                    named = ["--from", dialect] * (dialect == "wesnoth-1.3.2")
                    self.assertEqual((written.err, self.convert(written.out, *named).out), ("", text))

    def test_each_dialects_layout(self):
        text = text_of(with_ring([["Gg^Vh", "1 Kh"], ["Wwf", "Gg"]]))
        self.assertEqual(self.convert(text, to="wesnoth-letters").out, "v1\nkg\n")
        self.assertEqual(self.convert(text, to="wesnoth-1.3.1").out, "Vhg,  1 Kh\nWwf,  Gg\n")
        self.assertEqual(self.convert(text, to="wesnoth-1.12").out.split("\n")[:4],
                         ["border_size=1", "usage=map", "",
                          ", ".join(f"{code:12}" for code in ["Gg", "Gg", "Ch", "Ch"])])
        self.assertEqual(self.convert(text, "--pad").out.split("\n")[1], "Gg   , Gg^Vh, 1 Kh , Ch")

    def test_an_older_dialect_names_what_it_cannot_hold(self):
        text = text_of(field(3, 3, x1y2="Gll^Fds", x3y1="Gll^Fds", x2y2="gate Gg", x3y3="2 Gg"))
        done = self.convert(text, to="wesnoth-letters", code=1)
        self.assertEqual(done.out, "")
        self.assertRegex(done.err, r"(?s)'Gll\^Fds': hexes 3,1 1,2.*'2' off a keep: hex 3,3.*'gate'.*hex 2,2")
        self.assertEqual(self.convert(text, "--lossy", to="wesnoth-letters").out, "ggf\nfgg\nggg\n")
        self.assertIn("'gate'", self.convert(text, to="wesnoth-1.12", code=1).err)
        self.assertIn("drops the border", self.convert(text_of(field(2, 2, x0y0="Hh")), to="wesnoth-1.3.1").err)

    def test_letters_keeps_and_campaign_letters(self):
        self.assertIn("<stdin>:2:2: error: unknown letter 'x'", self.convert("nn\nKx\n", code=1).err)
        self.assertEqual(rows_of(self.convert("nn\r\nKx", "--letter", "x=Yy^Vh").out)[2], ["Ce", "Ke", "Yy^Vh", "Yy"])
        self.assertIn("neither trim", self.convert("gg \ngg\ngg \n", code=1).err)

    def test_what_todays_game_loads_is_never_guessed_to_be_old(self):
        for text, dialect in [("Gg,   Hh,   Gg\n" * 3, "wesnoth-1.3.1"),
                              (f"{'Gg':12}, {'Hh':12}, {'Gg':12}\n" * 3 + "\n", "wesnoth-1.3.2")]:
            done = self.convert(text)
            self.assertEqual((done.out, f"--from {dialect}" in done.err), ("Gg, Hh, Gg\n" * 3, True))
            self.assertEqual(len(rows_of(self.convert(text, "--from", dialect).out)), 5)

    def test_from_overrides_a_guess(self):
        text = f"{'Gg':12}, {'Ggf':12}, {'Gg':12}\n" * 3 + "\n"
        self.assertIn("--from wesnoth", self.convert(text).err)
        self.assertEqual(len(rows_of(self.convert(text).out)), 5)
        self.assertEqual(len(rows_of(self.convert(text, "--from", "wesnoth").out)), 3)

    def test_one_mistyped_code_does_not_make_a_map_old(self):
        text = text_of(field(2, 2, x1y1="Xm"))
        self.assertEqual(self.convert(text).out, text)
        self.assertIn("'Xm'", self.convert(text).err)
        self.assertIn("Xm and Ff", self.convert(text_of(field(2, 2, x1y1="Xm", x2y2="Ff"))).err)

    def test_renames(self):
        def renamed(*options):
            return rows_of(self.convert("Ggf, Ggf^Fp, Hh^Vhm, Qv, Xol, Uu^Uf, Yy\n", *options).out)[0]
        self.assertEqual(renamed(), ["Gg^Efm", "Gg^Fp", "Hh^Vhh", "Mv", "Xol", "Uu^Uf", "Yy"])
        self.assertEqual(renamed("--deprecated")[4:6], ["Xos^Efs", "Tb^Tf"])
        self.assertEqual(renamed("--keep-codes")[0], "Ggf")

    def test_an_old_mask_gets_no_border(self):
        done = self.convert("usage=mask\n\n_s, Gg\nHh, _s\n")
        self.assertEqual(done.out, "_s, Gg\nHh, _s\n")
        self.assertIn("alignment=odd", done.err)

    def test_a_hex_map_without_a_border_keeps_its_neighbors(self):
        world = {"format": "fellmap", "version": 1, "grid": "hex", "width": 2, "height": 2,
                 "palette": [{"terrain": "Gg"}, {"terrain": "Re"}], "cells": [[1, 0], [0, 1]],
                 "locations": {"1": [0, 0], "2": [1, 1]}}
        rows = rows_of(self.convert(json.dumps(world)).out)
        self.assertEqual((rows[2][1], rows[2][2]), ("1 Re", "2 Re"))  # Southeast of an odd column's hex.


class Scenarios(WesnothTest):
    def test_an_edit_leaves_the_rest_byte_for_byte(self):
        rows = text_of(field(2, 2)).replace("\n", "\r\n")
        self.write("a.cfg", (SCENARIO % rows).encode("latin-1"))
        self.fellmap("edit", "a.cfg", "paint", "Hh", "--at", "0,0")
        self.assertEqual(self.read("a.cfg"), (SCENARIO % ("Hh" + rows[2:])).encode("latin-1"))
        self.assertIn("characters in its name",
                      self.fellmap("edit", "a.cfg", "location", 'a"b', "--at", "1,1", code=1).err)

    def test_a_map_goes_out_and_in(self):
        self.write("a.cfg", SCENARIO % text_of(field(2, 2)))
        self.fellmap("convert", "a.cfg", "a.map")
        self.assertEqual(self.rows("a.map"), field(2, 2))
        self.fellmap("convert", self.write("b.map", text_of(field(3, 1))), "a.cfg")
        self.assertEqual(self.read("a.cfg").decode(), SCENARIO % text_of(field(3, 1)).replace("\n", "\r\n"))

    def test_a_scenario_leads_to_its_map_file(self):
        self.write("Mine/maps/a.map", text_of(field(4, 3)))
        for line in ("map_file=a.map", 'map_data="{~add-ons/Other_Name/maps/a.map}"'):
            self.write("Mine/scenarios/a.cfg", f"[scenario]\n{line}\n[/scenario]\n")
            self.assertEqual(self.report("info", "Mine/scenarios/a.cfg")["width"], 6)

    def test_another_scenario_gets_only_the_map(self):
        self.write("a.cfg", SCENARIO % text_of(field(2, 2)))
        self.write("b.cfg", '[b]\nmap_data="Hh, Hh"\n[/b]')
        self.fellmap("edit", "a.cfg", "paint", "Mm", "--at", "1,1", "-o", "b.cfg")
        self.assertEqual(self.read("b.cfg").decode(), '[b]\nmap_data="%s"\n[/b]' % text_of(field(2, 2, x1y1="Mm")))

    def test_a_folder_check_follows_each_scenario_to_its_map(self):
        self.write("Mine/maps/a.map", text_of(field(4, 3)))
        self.write("Mine/maps/b.txt", "Gg, Gg\nGg, Gg\nGg\n")
        for line, cause in [("map_file=c.map", "no such file"), ("map_file=b.txt", "1 cells"),
                            ('map_data="{~add-ons/Mine/wrong/a.map}"', "no such file"),
                            ('map_data="Gg, Gg', "never closed"), ("map_data=<<Gg, Yy>>", "unknown terrain")]:
            self.write("Mine/scenarios/a.cfg", f"[scenario]\n{line}\n[/scenario]\n")
            self.assertRegex(self.fellmap("check", "Mine", code=1).err, f"error: .*{cause}")

    def test_faults_are_placed_in_the_scenario(self):
        self.write("a.cfg", SCENARIO % text_of(field(2, 2, x1y0="WWg", x2y1="Yy")))
        places = [(p["line"], p["column"]) for p in self.report("check", "a.cfg", code=1)["problems"]
                  if p["severity"] == "error"]
        self.assertEqual(places, [(4, 21), (5, 9)])


class OldWml(WesnothTest):
    def upgrade(self, text, *options, code=0):
        self.fellmap("convert", self.write("old.cfg", text), "new.cfg", "--force", *options, code=code)
        return code or self.read("new.cfg").decode()

    def test_graphics_rules(self):
        rule = '[terrain_graphics]\n  map="\n%s"\n  [tile]\n    type=%s # walls\n  [/tile]\n[/terrain_graphics]\n'
        new = rule % (", 1\n1, 1\n, 2\n*, .", "!,Chr,Chw,Chs,Ch,K*")
        self.assertEqual(self.upgrade(rule % ("  1\n1   1\n  2\n*   .", "!NQqCK")), new)
        self.assertEqual(self.upgrade(new), new)

    def test_a_letter_in_a_rule_map_becomes_an_anchor(self):
        self.assertEqual(self.upgrade('[terrain_graphics]\n map="\nm   1\n  m"\n[/terrain_graphics]'),
                         '[terrain_graphics]\n map="\n99, 1\n, 99"\n [tile]\n     pos=99\n     type=Mm\n [/tile]\n'
                         "[/terrain_graphics]")

    def test_terrain_and_actions(self):
        old = ("[terrain]\r\n\tchar=x\r\n\taliasof=gc\r\n\tmvt_alias=-hS\r\n[/terrain]\r\n"
               "[terrain]\r\nletter=g\r\n[/terrain]")
        self.upgrade(old, code=1)
        self.assertEqual(self.upgrade(old, "--letter", "x=Yx"),
                         "[terrain]\r\n\tchar=x\r\n\tstring=Yx\r\n\taliasof=Gg,Ww\r\n\tmvt_alias=-,Hh,Aa\r\n"
                         "[/terrain]\r\n[terrain]\r\nterrain=Gg\r\n[/terrain]")

    def test_two_letters_that_look_like_a_code_need_from(self):
        text = "[tile]\ntype=Gg\n[/tile]\n"
        self.assertEqual(self.upgrade(text), text)
        self.assertEqual(self.upgrade(text, "--from", "wesnoth-letters"), text.replace("Gg", "Gs,Gg"))

    def test_a_word_in_an_authors_own_data_is_no_row_of_letters(self):
        text = "[set_variables]\n[value]\nterrain=forest\n[/value]\n[/set_variables]\n[terrain]\nterrain=Gg\n[/terrain]"
        self.assertEqual(self.upgrade(text), text)
        self.assertEqual(self.upgrade(text.replace("value]", "x]").replace("set_variables", "y")).count("=Gg\n"), 1)

    def test_removing_an_overlay_is_no_letter(self):
        text = '[terrain]\nterrain="^"\n[/terrain]\n[terrain]\nterrain=Gg\n[/terrain]'
        self.assertEqual(self.upgrade(text), text)

    def test_letters_between_commas(self):
        self.assertEqual(self.upgrade("[terrain]\nletter=g\n[/terrain]\n[not]\nterrain=c,s\n[/not]"),
                         "[terrain]\nterrain=Gg\n[/terrain]\n[not]\nterrain=Ww,Wo\n[/not]")

    def test_renames_and_old_masks(self):
        old = '[terrain_mask]\nmask="usage=mask\n\nGgf, _s"\n[rule]\nold=Hh, Gg^Vhm\n[/rule]\n[/terrain_mask]'
        new = old.replace('Ggf, _s"', 'Gg^Efm, _s"\nalignment=odd').replace("Vhm", "Vhh")
        self.assertEqual((self.upgrade(old), self.upgrade(new)), (new, new))

    def test_another_layout_keeps_the_wml(self):
        self.assertEqual(self.upgrade('[a]\nmap_data="Gg, Wwf\nWwf, Gg"\n[/a]', "--pad"),
                         '[a]\nmap_data="Gg , Wwf\nWwf, Gg\n"\n[/a]')

    def test_inline_maps(self):
        self.assertEqual(self.upgrade('[scenario]\nmap_data="hh\nhh"\n[/scenario]'),
                         '[scenario]\nmap_data="%s"\n[/scenario]' % ("Hh, Hh, Hh, Hh\n" * 4))


class Preferences(WesnothTest):
    def test_only_the_games_key_is_written(self):
        old = 'encountered_terrains="g,h, ,f"\nvolume=5\n'
        self.assertEqual(self.report("terrain", "encountered", self.write("none", "volume=5\n"))["codes"], [])
        self.assertEqual(self.fellmap("terrain", "encountered", self.write("prefs", old)).out, "Gg\nHh\n_s\nGs^Fp\n")
        self.assertEqual(self.read("prefs").decode(), old)
        self.fellmap("terrain", "encountered", "prefs", "--add", "Yy", "--add", "Gg")
        self.assertEqual(self.read("prefs").decode(), 'encountered_terrain_list="Gg,Hh,_s,Gs^Fp,Yy"\n' + old)
        self.write("prefs", old + 'encountered_terrains13="Mm"\n')
        self.assertEqual(self.report("terrain", "encountered", "prefs")["codes"], ["Mm"])
