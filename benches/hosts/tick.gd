extends SceneTree
## The Godot part of `run`. It takes the number of threads and a saved crowd.

const TICKS := 120


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	Clawfin.set_threads(int(arguments[0]))
	var crowd := ClawfinCrowd.from_bytes(FileAccess.get_file_as_bytes(arguments[1]))
	var times: Array[int] = []
	for tick in TICKS:
		var start := Time.get_ticks_usec()
		crowd.step()
		crowd.positions()
		times.append(Time.get_ticks_usec() - start)
	times.sort()
	print(
		"%.3f %s" % [times[TICKS / 2] / 1000.0, String.num_uint64(crowd.hash(), 16).lpad(16, "0")]
	)
	quit()
