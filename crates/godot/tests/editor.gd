@tool
extends SceneTree
## Checks what the editor shows: each class's help, and the node's settings. Run it with `--editor`.

const HELP := {
	Clawfin = "one for each core",
	ClawfinCrowd = "How far it looks for a target",
	ClawfinCrowd2D = "Whether agents glide between ticks",
	ClawfinFlowField = "The way to a goal",
	ClawfinIndex = "Joins the opposite edges",
	ClawfinTileMap = "0 for a wall",
	ClawfinWorld = "Gravity is yours to add",
}


func _initialize() -> void:
	await create_timer(1).timeout
	while EditorInterface.get_resource_filesystem().is_scanning():
		await process_frame
	var missing := []
	for title: String in HELP:
		EditorInterface.get_script_editor().goto_help("class_name:" + title)
		if not await shows("RichTextLabel", "get_parsed_text", HELP[title]):
			missing.append(title)
	EditorInterface.open_scene_from_path("res://horde.tscn")
	await create_timer(1).timeout
	EditorInterface.edit_node(EditorInterface.get_edited_scene_root().get_node("Horde"))
	if not await shows("EditorProperty", "get_label", "Tile Map Layer"):
		missing.append("the inspector")
	print("The editor lacks: %s" % [missing] if missing else "The editor shows every doc.")
	quit(missing.size())


func shows(kind: String, getter: String, words: String) -> bool:
	for attempt in 100:
		await create_timer(0.1).timeout
		for control in root.find_children("*", kind, true, false):
			if words in control.call(getter):
				return true
	return false
