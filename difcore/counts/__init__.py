"""From responses to count tables: after reading, the only code that visits every examinee."""
