super::section! {}
