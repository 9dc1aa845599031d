seeds:
  - name: open_licences
    description: One row per licence that lets anyone use, change and share a text for any purpose.
    columns:
      - {name: licence, data_type: varchar, description: "A `licence_name` without its version or port, such as CC-BY-SA."}
      - {name: description, data_type: varchar, description: Its full name.}
