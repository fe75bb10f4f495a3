# Serena reads this from SERENA_HOME, and rewrites it. Copy this folder out of any checkout before you use it.
agent_interface: tools
web_dashboard: false
gui_log_window: false
# Else it writes a folder into the searched repository.
project_serena_folder_location: "projects/$projectFolderName"
fixed_tools: [find_symbol, find_referencing_symbols]
projects: []
