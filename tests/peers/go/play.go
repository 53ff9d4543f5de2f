package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"vitess.io/vitess/go/mysql"
	"vitess.io/vitess/go/sqltypes"
	"vitess.io/vitess/go/vt/binlog/binlogplayer"
	"vitess.io/vitess/go/vt/dbconfigs"
	"vitess.io/vitess/go/vt/mysqlctl"
	"vitess.io/vitess/go/vt/proto/binlogdata"
	"vitess.io/vitess/go/vt/sidecardb"
	"vitess.io/vitess/go/vt/topo/memorytopo"
	"vitess.io/vitess/go/vt/vtenv"
	vttablet "vitess.io/vitess/go/vt/vttablet/common"
	"vitess.io/vitess/go/vt/vttablet/tabletmanager/vreplication"
)

const database = "shop"

// tracedClient prints the start of each round trip to the target. A slow commit lets the relay log fill.
type tracedClient struct {
	binlogplayer.DBClient
	commitTime time.Duration
}

func (client tracedClient) trace(sql string) {
	fmt.Printf("%.60q\n", sql)
	if strings.HasSuffix(sql, "commit") {
		time.Sleep(client.commitTime)
	}
}

func (client tracedClient) Begin() error {
	client.trace("begin")
	return client.DBClient.Begin()
}

func (client tracedClient) Commit() error {
	client.trace("commit")
	return client.DBClient.Commit()
}

func (client tracedClient) ExecuteFetch(sql string, rows int) (*sqltypes.Result, error) {
	client.trace(sql)
	return client.DBClient.ExecuteFetch(sql, rows)
}

func (client tracedClient) ExecuteFetchMulti(sql string, rows int) ([]*sqltypes.Result, error) {
	client.trace(sql)
	return client.DBClient.ExecuteFetchMulti(sql, rows)
}

func configsOf(socket string) *dbconfigs.DBConfigs {
	params := mysql.ConnParams{UnixSocket: socket, Uname: "root"}
	return dbconfigs.NewTestDBConfigs(params, params, database)
}

func createSidecar(ctx context.Context, target *dbconfigs.DBConfigs) {
	connector := target.DbaConnector()
	connection := must(connector.Connect(ctx))
	defer connection.Close()
	check(sidecardb.Init(ctx, vtenv.NewTestEnv(), func(_ context.Context, sql string, rows int, useSidecar bool) (*sqltypes.Result, error) {
		if useSidecar {
			must(connection.ExecuteFetch("use _vt", 0, false))
		}
		return connection.ExecuteFetch(sql, rows, true)
	}))
}

// play runs a VStreamer on the source and a VPlayer on the target, from a GTID set until standard input ends.
func play(sourceSocket, targetSocket, executed string, isBatched bool, commitMillis int) {
	ctx, target := context.Background(), configsOf(targetSocket)
	createSidecar(ctx, target)
	if !isBatched {
		vttablet.InitVReplicationConfigDefaults().ExperimentalFlags &^= vttablet.VReplicationExperimentalFlagVPlayerBatching
	}
	// This marks the server as not Vitess's own, so that it does not look for the program.
	dbconfigs.GlobalDBConfigs.Socket = targetSocket

	connect := func() binlogplayer.DBClient {
		client := binlogplayer.NewDBClient(target.FilteredWithDB(), vtenv.NewTestEnv().Parser())
		return tracedClient{client, time.Duration(commitMillis) * time.Millisecond}
	}
	sources := map[string]*dbconfigs.DBConfigs{"source": configsOf(sourceSocket)}
	topology := memorytopo.NewServer(ctx, "cell")
	engine := vreplication.NewTestEngine(topology, "cell", mysqlctl.NewMysqld(target), connect, connect, database, sources)
	engine.Open(ctx)

	stream := &binlogdata.BinlogSource{
		ExternalMysql: "source",
		Filter:        &binlogdata.Filter{Rules: []*binlogdata.Rule{{Match: "/.*"}}},
	}
	must(engine.Exec(binlogplayer.CreateVReplicationState("test", stream, "MySQL56/"+executed,
		binlogdata.VReplicationWorkflowState_Running, database, binlogdata.VReplicationWorkflowType_MoveTables, 0)))
	must(io.Copy(io.Discard, os.Stdin))
}
