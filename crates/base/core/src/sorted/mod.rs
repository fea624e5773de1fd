//! An ordered map and set that cost a download little.
//!
//! Each use of std's B-tree adds over 4 KB of code, and a game has dozens. These are sorted runs of bounded length.
//! Invariant: no run is empty or longer than `LONGEST`, and keys rise through each run and from one to the next.

mod set;

use std::{borrow::Borrow, iter::Flatten, ops::Index, vec};

pub use set::SortedSet;

/// An insertion moves at most this many entries.
const LONGEST: usize = 128;

/// A map that is read in the order of its keys. Its methods mean what those of `BTreeMap` do.
#[derive(Clone, Debug)]
pub struct SortedMap<K, V> {
    runs: Vec<Vec<(K, V)>>,
    length: usize,
}

/// A run, and a position in it.
type Spot = (usize, usize);

/// Where a key is in its map, or would be.
pub struct Entry<'a, K, V> {
    map: &'a mut SortedMap<K, V>,
    key: K,
    spot: Result<Spot, Spot>,
}

#[expect(missing_docs, reason = "they are those of `BTreeMap`")]
impl<K, V> SortedMap<K, V> {
    pub const fn new() -> Self {
        Self { runs: Vec::new(), length: 0 }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn clear(&mut self) {
        *self = Self::new();
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&K, &V)> + Clone {
        self.runs.iter().flatten().map(|(key, value)| (key, value))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&K, &mut V)> {
        self.runs.iter_mut().flatten().map(|(key, value)| (&*key, value))
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &K> + Clone {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.iter_mut().map(|(_, value)| value)
    }

    pub fn into_keys(self) -> impl Iterator<Item = K> {
        self.into_iter().map(|(key, _)| key)
    }

    pub fn into_values(self) -> impl Iterator<Item = V> {
        self.into_iter().map(|(_, value)| value)
    }

    pub fn pop_first(&mut self) -> Option<(K, V)> {
        (!self.is_empty()).then(|| self.take((0, 0)))
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&K, &mut V) -> bool) {
        self.take_if(|key, value| !keeps(key, value));
    }

    /// Removes the entries that are wanted, and returns them.
    pub fn take_if(&mut self, mut is_wanted: impl FnMut(&K, &mut V) -> bool) -> Vec<(K, V)> {
        let mut taken = Vec::new();
        self.runs.retain_mut(|run| {
            taken.extend(run.extract_if(.., |(key, value)| is_wanted(key, value)));
            !run.is_empty()
        });
        self.length -= taken.len();
        taken
    }

    fn take(&mut self, (run, at): Spot) -> (K, V) {
        let taken = self.runs[run].remove(at);
        if self.runs[run].is_empty() {
            self.runs.remove(run);
        }
        self.length -= 1;
        taken
    }

    fn put(&mut self, (mut run, mut at): Spot, entry: (K, V)) -> Spot {
        const HALF: usize = LONGEST / 2;
        if self.runs.get(run).is_none_or(|it| it.len() == LONGEST) {
            let later = self.runs.get_mut(run).map_or(Vec::new(), |full| full.split_off(HALF));
            self.runs.insert(self.runs.len().min(run + 1), later);
            if at > HALF {
                (run, at) = (run + 1, at - HALF);
            }
        }
        self.runs[run].insert(at, entry);
        self.length += 1;
        (run, at)
    }
}

#[expect(missing_docs, reason = "they are those of `BTreeMap`")]
impl<K: Ord, V> SortedMap<K, V> {
    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.find(key).ok().map(|(run, at)| &self.runs[run][at].1)
    }

    pub fn get_mut<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        self.find(key).ok().map(|(run, at)| &mut self.runs[run][at].1)
    }

    pub fn contains_key<Q: Ord + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.find(key).is_ok()
    }

    pub fn remove<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        self.find(key).ok().map(|spot| self.take(spot).1)
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.find(&key) {
            Ok((run, at)) => return Some(std::mem::replace(&mut self.runs[run][at].1, value)),
            Err(spot) => self.put(spot, (key, value)),
        };
        None
    }

    pub fn entry(&mut self, key: K) -> Entry<'_, K, V> {
        Entry { spot: self.find(&key), key, map: self }
    }

    fn find<Q: Ord + ?Sized>(&self, key: &Q) -> Result<Spot, Spot>
    where
        K: Borrow<Q>,
    {
        let run = self.runs.partition_point(|run| run[0].0.borrow() <= key).saturating_sub(1);
        let Some(entries) = self.runs.get(run) else { return Err((0, 0)) };
        entries.binary_search_by(|entry| entry.0.borrow().cmp(key)).map(|at| (run, at)).map_err(|at| (run, at))
    }
}

impl<'a, K, V> Entry<'a, K, V> {
    pub fn or_insert_with_key(self, make: impl FnOnce(&K) -> V) -> &'a mut V {
        let (run, at) = self.spot.unwrap_or_else(|spot| {
            let value = make(&self.key);
            self.map.put(spot, (self.key, value))
        });
        &mut self.map.runs[run][at].1
    }

    pub fn or_insert_with(self, make: impl FnOnce() -> V) -> &'a mut V {
        self.or_insert_with_key(|_| make())
    }

    pub fn or_insert(self, value: V) -> &'a mut V {
        self.or_insert_with(|| value)
    }

    pub fn or_default(self) -> &'a mut V
    where
        V: Default,
    {
        self.or_insert_with(V::default)
    }
}

impl<K, V> Default for SortedMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: PartialEq, V: PartialEq> PartialEq for SortedMap<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<K: Ord, V> Index<&K> for SortedMap<K, V> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        self.get(key).expect("the map has the key")
    }
}

impl<K: Ord, V> Extend<(K, V)> for SortedMap<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}

impl<K: Ord, V> FromIterator<(K, V)> for SortedMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::new();
        map.extend(entries);
        map
    }
}

impl<K, V> IntoIterator for SortedMap<K, V> {
    type Item = (K, V);
    type IntoIter = Flatten<vec::IntoIter<Vec<(K, V)>>>;

    fn into_iter(self) -> Self::IntoIter {
        self.runs.into_iter().flatten()
    }
}
