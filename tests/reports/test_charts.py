from sim.reports.charts.base import ticks


def test_long_names_that_differ_only_in_the_middle_get_short_labels_that_differ():
    names = [f"class_of_2026_group_{number}_final_submission" for number in range(14)]
    labels = ticks([*names, "short", "short", "a_long_name_like_no_other"])
    assert len(set(labels[:14])) == 14
    assert (labels[3], labels[13]) == ("clas…oup_3_fin…", "clas…oup_13_fin…")
    assert labels[14:] == ["short", "short", "a_long_nam…o_other"]
