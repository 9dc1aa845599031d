"""Tables in memory as inputs. Each is saved in the workspace as Parquet, and read as any file is."""
